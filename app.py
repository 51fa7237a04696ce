from netemb.ui import train
from netemb.ui.frame import show_page

show_page("Train", train.show)
