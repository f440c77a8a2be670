"""The colours. The hues follow Okabe and Ito's, and no two things differ by hue alone."""

WHITE = "#ffffff"
INK = "#1f2933"
MUTED = "#5f6b76"
EDGE = "#8d98a3"
RULE = "#d3d9de"
TABLE = "#edf1f2"

BLUE = "#0072b2"  # the viewer's side
ORANGE = "#e69f00"  # whatever has just happened
RED = "#c8470a"  # the other sides, and the red suits: a vermilion dark enough for text
GREEN = "#009e73"

BACK = "#44607a"  # of anything face down
BACK_PATTERN = "#7f97ad"
REVEALED = "#fff3c9"  # the face of what only `reveal` shows
