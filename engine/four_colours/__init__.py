"""Four Colour Cards (四色牌)."""
