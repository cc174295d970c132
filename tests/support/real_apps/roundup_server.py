"""Serve the Roundup tracker in the folder given on the command line."""

import sys
from pathlib import Path

from roundup.cgi.wsgi_handler import RequestDispatcher

from .hosting import serve_wsgi


def tracker_at(address):
    dispatcher = RequestDispatcher(sys.argv[1])
    dispatcher.tracker.config.TRACKER_WEB = f"{address}/"
    dispatcher.tracker.config.MAIL_DEBUG = str(Path(sys.argv[1], "mail.log"))
    return dispatcher


serve_wsgi(tracker_at)
