"""The edge: Twisted, TLS and mDNS."""
