"""`path_exists`: do the paths that the instructions name still exist?"""
