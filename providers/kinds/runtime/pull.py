"""An edit of the file that hooks run."""

from aletheia.providers.kinds.puller import SourcelessPuller

PULLER = SourcelessPuller("it is Aletheia's own program, and declares nothing")
