"""What the rules in brief of several games say alike."""

CARD_NOTATION = "A card is a rank of A23456789TJQK and a suit of SHDC: TH is the ten of hearts."
