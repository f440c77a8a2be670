"""The parser, as the object that the page of commands is written from."""

from seatview.cli.command import application

app = application()
