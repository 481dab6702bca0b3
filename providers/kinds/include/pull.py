"""An edit of the copy of a source's script."""

from aletheia.providers.kinds.puller import SourcelessPuller

PULLER = SourcelessPuller("it is a copy of a source's file; make the change in that source")
