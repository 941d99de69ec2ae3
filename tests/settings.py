"""The product's settings, on a throwaway data folder and with no way out to the network."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("NEWSMONITOR_") or name == "DATABASE_URL"]:
    del os.environ[name]
# Not pytest's own temporary folder: as root, the database's user could not pass through it.
os.environ["NEWSMONITOR_HOME"] = tempfile.mkdtemp(prefix="newsmonitor-test-", dir="/tmp")
os.environ["NEWSMONITOR_OFFLINE"] = "1"
os.environ["NEWSMONITOR_REQUEST_INTERVAL"] = "0"
atexit.register(shutil.rmtree, os.environ["NEWSMONITOR_HOME"], ignore_errors=True)

from newsmonitor.settings import *  # noqa: E402, F403
from newsmonitor.settings import DATABASES  # noqa: E402

DATABASES["default"] |= {"CONN_MAX_AGE": 0, "OPTIONS": {"options": "-c synchronous_commit=off"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
