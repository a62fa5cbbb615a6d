"""Other integrators, asked and judged fairly."""

from symint.learning.analysis.peers.running import OUTCOMES, PEERS, Peer, open_peer

__all__ = ["OUTCOMES", "PEERS", "Peer", "open_peer"]
