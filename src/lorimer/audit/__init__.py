"""Are the instructions still true? Works on any folder, with or without .lorimer/."""
