"""Start the page. A Space runs this file."""

from nlpdemo.ui.shell import build, launch

demo = build()

if __name__ == "__main__":
    launch(demo)
