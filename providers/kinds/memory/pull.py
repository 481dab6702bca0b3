"""An edit of memory's server, hooks or skill."""

from aletheia.providers.kinds.puller import SourcelessPuller

PULLER = SourcelessPuller("Aletheia writes memory's wiring, and it has no source")
