"""What every tab is built from: views, panels, jobs, strings and the theme."""
