"""Documents that all of an app's users share."""
