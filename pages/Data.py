from netemb.ui import data
from netemb.ui.frame import show_page

show_page("Data", data.show)
