from netemb.cli import main

main()
