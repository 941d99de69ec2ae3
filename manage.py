#!/usr/bin/env python
from newsmonitor.cli import main

if __name__ == "__main__":
    main()
