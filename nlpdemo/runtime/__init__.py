"""What all slow work shares: the processor, memory, and a way to report progress."""
