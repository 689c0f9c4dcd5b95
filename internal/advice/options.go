package advice

// The options for reading.
var (
	Encoding       = Option{"Options.Encoding", "--encoding"}
	Field          = Option{"records.Options.Field", "--field"}
	Format         = Option{"Options.Format", "--from"}
	LabelNames     = Option{"Options.LabelNames", "--label-names"}
	NoHeader       = Option{"records.Options.NoHeader", "--no-header"}
	Offsets        = Option{"Options.Offsets", "--offsets"}
	Scheme         = Option{"Scheme.Convert", "convert --scheme"}
	SentenceColumn = Option{"Options.SentenceColumn", "--sentence-column"}
	WordColumn     = Option{"Options.WordColumn", "--word-column"}
)

// The options for tagging.
var (
	Allow         = Option{"Options.Allow", "--allow"}
	Layers        = Option{"Options.Layers", "--layers"}
	Model         = Option{"Tagger.WithLanguages", "-m"}
	Paths         = Option{"Detail.Paths", "-n"}
	Probabilities = Option{"Detail.Probabilities", "-v"}
	To            = Option{"output.Options.Format", "--to"}
)

// The options for training and scoring.
var (
	Adapt       = Option{"TrainOptions.Adapt", "--adapt"}
	C1          = Option{"TrainOptions.C1", "--c1"}
	Dense       = Option{"TrainOptions.Dense", "--dense"}
	Dev         = Option{"TrainOptions.Dev", "--dev"}
	EvalLabel   = Option{"EvalOptions.Label", "--label"}
	Gazetteers  = Option{"Environment.Gazetteers", "--gazetteer"}
	GoldLabel   = Option{"FileOptions.Label", "--label"}
	Labels      = Option{"TrainOptions.Labels", "--label"}
	MemoryLimit = Option{"TrainOptions.MemoryLimit", "--max-memory"}
	MinCount    = Option{"TrainOptions.MinCount", "--min-count"}
	Name        = Option{"TrainOptions.Name", "--name"}
	NoTokenizer = Option{"TrainOptions.NoTokenizer", "--no-tokenizer"}
	Partial     = Option{"TrainOptions.Partial", "--partial"}
	Pretrained  = Option{"TrainOptions.Pretrained", "--words"}
	Words       = Option{"Environment.Words", "--words"}
)

// The options for redacting.
var (
	Key       = Option{"RedactOptions.Key", "--key"}
	Map       = Option{"RedactOptions.Map", "--map"}
	Replace   = Option{"RedactOptions.Replace", "--replace"}
	Threshold = Option{"RedactOptions.Threshold", "--threshold"}
)

// Hosts is the option for serving.
var Hosts = Option{"server.Options.Hosts", "--allow-host"}

// The options for RBMs.
var (
	CorpusEncoding = Option{"Corpus.Encoding", "--encoding"}
	Header         = Option{"ReadOptions.Header", "--header"}
	Image          = Option{"Spec.Image", "--image"}
	SkipColumns    = Option{"ReadOptions.SkipColumns", "--skip-columns"}
)
