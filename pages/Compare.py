from netemb.ui import compare
from netemb.ui.frame import show_page

show_page("Compare", compare.show)
