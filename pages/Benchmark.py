from netemb.ui import benchmark
from netemb.ui.frame import show_page

show_page("Benchmark", benchmark.show)
