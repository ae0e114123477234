from .analysis.adjudication.api import adjudicate as adjudicate
from .analysis.agreement.api import agree as agree
from .analysis.baselines.api import baseline as baseline
from .analysis.concordance import concordance as concordance
from .analysis.dataframe import judgements as judgements
from .analysis.diff.api import diff as diff
from .analysis.release import convert as convert
from .analysis.release import split as split
from .analysis.release import write as write
from .analysis.scheme_inference import infer_scheme as infer_scheme
from .analysis.scoring.api import score as score
from .analysis.scoring.comparison import compare as compare
from .analysis.statistics.api import stats as stats
from .conversion.api import LossError as LossError
from .exceptions import CorpusToolsError as CorpusToolsError
from .exceptions import DataError as DataError
from .exceptions import UnreadableError as UnreadableError
from .exceptions import UsageError as UsageError
from .findings import Finding as Finding
from .lexicon import read_lexicon as read_lexicon
from .model import Document as Document
from .pipeline.corpus import read as read
from .report.api import write_report as write_report
from .validation.api import rules as rules
from .validation.api import validate as validate
from .validation.fixing.api import fix as fix

__version__: str
