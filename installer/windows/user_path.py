"""Adds the `intake-planner` command to the user's PATH, or removes it: user_path.py add|remove

The installer runs this because its own strings would cut a long PATH short.
"""

import sys
from pathlib import Path

if sys.platform == "win32":
    import winreg

    ours = str(Path(__file__).with_name("bin"))
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        others = [part for part in before.split(";") if before and part.lower() != ours.lower()]
        after = [*others, ours] if sys.argv[1] == "add" else others
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(after))
