"""One file per screen. `shell.SCREENS` lists them, and each is imported when it is first opened."""
