from netemb.ui import influence
from netemb.ui.frame import show_page

show_page("Influence", influence.show)
