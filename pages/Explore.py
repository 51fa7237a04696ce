from netemb.ui import explore
from netemb.ui.frame import show_page

show_page("Explore", explore.show)
