"""ruledsl with spaCy, other models, pandas and Spark. Each library is imported only by the call that needs it."""

from ruledsl.integrations.model_output import from_model
from ruledsl.integrations.pandas_frames import extract_pandas, to_pandas
from ruledsl.integrations.spacy_input import from_spacy
from ruledsl.integrations.spark_frames import extract_spark

__all__ = ["extract_pandas", "extract_spark", "from_model", "from_spacy", "to_pandas"]
