"""The classic cards door, which is also the terminal client for 6 nimmt!"""
