"""What a monitor's headlines are about: finding topics, sorting headlines into them, and their tree."""
