"""What the killed process runs. It imports little, since it is started many times."""

import io
import os
import sys

from core.storage.project_file import save_project


def save_until_killed(path, study, calls):
    def count(frame, event, function):
        nonlocal calls
        on_file = isinstance(getattr(function, "__self__", None), io.BufferedWriter)
        if event == "c_call" and (on_file or function in (os.fsync, os.replace, os.unlink)):
            calls -= 1
            if calls < 0:
                os.kill(os.getpid(), 9)

    sys.setprofile(count)
    save_project(path, study, None)
    sys.setprofile(None)
