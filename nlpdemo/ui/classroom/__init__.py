"""What a teacher needs: lessons, links, code, downloads, the projector and the room."""
