"""Layer 3: every guarantee of long-term memory, written once over all back ends."""
