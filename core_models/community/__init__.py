"""Other people's networks, built by spandrel, behind Danqing's own model interfaces."""
