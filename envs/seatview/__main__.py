import sys

from seatview.cli import main

sys.exit(main())
