from netemb.ui import runs
from netemb.ui.frame import show_page

show_page("Runs", runs.show)
