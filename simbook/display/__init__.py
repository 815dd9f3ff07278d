"""What a notebook shows: pictures, sliders, listings, settings and solutions."""
