package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/sqltext"
	"leastgrant.example/leastgrant/core/word"
)

// databaseSQL judges the SQL that a client is given as arguments and files,
// or else on its input. It returns the worst effect among them.
func databaseSQL(c *Call, dialect sqltext.Dialect, texts, files []string, input bool) (worst sqltext.Effect) {
	read := func(text string) string {
		s := sqltext.Read(text, dialect)
		if s.Opaque {
			c.Doubt("runs SQL whose effect LeastGrant cannot work out")
		}
		for _, file := range s.Reads {
			c.Touch(action.Read, file)
		}
		for _, file := range s.Writes {
			c.Touch(action.Write, file)
		}
		for _, line := range s.Shell {
			c.Run(Run{Shell: line, Scope: Separately})
		}
		worst = max(worst, s.Effect)
		switch {
		case s.Opaque || s.Verb == "":
			return "<sql>"
		case s.Effect > sqltext.Changes && hasField("update delete alter", s.Verb):
			return "<sql:" + s.Verb + "-all>"
		default:
			return "<sql:" + s.Verb + ">"
		}
	}
	for _, text := range texts {
		c.Labels = append(c.Labels, Label{Argument: text, Placeholder: read(text)})
	}
	for _, file := range files {
		if file == "-" {
			input = true
			continue
		}
		c.Touch(action.Read, file)
		if text, ok := c.Files.Read(c.Path(file)); ok {
			// The file's name stays: what it holds may be different next time.
			c.Labels = append(c.Labels, Label{Argument: file, Placeholder: file + read(text)})
		} else {
			c.Doubt("runs SQL from a file that LeastGrant cannot read")
		}
	}
	switch {
	case !input || !c.Stdin.Connected:
	case c.Stdin.Downloaded:
		c.Also(action.RunsDownload, "runs whatever a download returned, as SQL")
	case c.Stdin.Text == "":
		c.Doubt("runs SQL that cannot be seen")
	default:
		c.Labels = append(c.Labels, Label{Placeholder: read(c.Stdin.Text)})
	}
	databaseEffect(c, worst)
	return worst
}

func databaseEffect(c *Call, effect sqltext.Effect) {
	switch effect {
	case sqltext.Changes:
		c.Is(action.Database, c.Traits, "changes data in a database")
	case sqltext.Destroys:
		c.Is(action.Database, c.Traits|action.Irreversible, "drops part of a database or overwrites every row of a table")
	case sqltext.Wipes:
		c.Is(action.Database, c.Traits|databaseWipes, "erases a table or a database")
	}
}

// databaseAt records the servers that a call names. A change is to something
// that others depend on unless they are all visibly on this machine: with none
// named, the environment decides.
func databaseAt(c *Call, addresses []string) {
	local := len(addresses) > 0
	for _, address := range addresses {
		if !databaseURLIsLocal(address) {
			local = false
			c.Touch(action.Contact, HostOf(address))
		}
	}
	if c.Does == action.Database && !local {
		c.Also(action.Production, c.Note+", which may be one that other people use")
	}
}

// databaseURLIsLocal takes a URL, a host, or the path of a socket or a file.
func databaseURLIsLocal(address string) bool {
	address = strings.TrimPrefix(address, "jdbc:")
	server, options, _ := strings.Cut(strings.ToLower(address), "?")
	switch {
	case !word.Bounded(strings.ReplaceAll(address, ":"+word.Secret+"@", "@")), strings.Contains(server, ","),
		strings.Contains(options, "host"), strings.Contains(options, "service"), strings.Contains(options, "%"):
		return false
	case strings.HasPrefix(server, "/"):
		return !strings.HasPrefix(server, "/cloudsql")
	default:
		return strings.HasPrefix(server, "sqlite") || strings.HasPrefix(server, "file:") || isLoopback(HostOf(server))
	}
}

// databasePostgresServers also looks inside the database's name, which may be
// a URL or a list of settings.
func databasePostgresServers(c *Call) []string {
	servers := c.Values("-h --host")
	for _, name := range append(c.Values("-d --dbname"), c.Operands...) {
		if strings.Contains(name, "://") || !word.Bounded(name) {
			servers = append(servers, name)
			continue
		}
		for setting := range strings.FieldsSeq(name) {
			switch key, value, _ := strings.Cut(setting, "="); {
			case key == "password":
				c.Secrets = append(c.Secrets, name)
			case hasField("host hostaddr service", key) && strings.Contains(name, "="):
				servers = append(servers, value)
			}
		}
	}
	return servers
}

func databasePsql(c *Call) {
	if c.Does == action.Query {
		databaseSQL(c, sqltext.Postgres, c.Values("-c --command"), c.Values("-f --file"), !c.Has("-c --command -f --file -l --list"))
		databasePostgresTool(c)
	}
}

func databaseHostedPostgres(c *Call) {
	databaseSQL(c, sqltext.Postgres, c.Values("-c --command"), c.Values("-f --file"), !c.Has("-c --command -f --file"))
	databaseAt(c, nil)
}

func databasePostgresTool(c *Call) { databaseAt(c, databasePostgresServers(c)) }

func databasePinged(c *Call) {
	databasePostgresTool(c)
	if len(c.Touches) == 0 {
		c.Does = action.Inspect
	}
}

func databaseFolderNamed(c *Call) {
	if len(c.Touches) == 0 {
		c.Doubt("creates a database folder where the environment says")
	}
}

func databaseMySQL(c *Call) {
	if c.Does == action.Query {
		databaseSQL(c, sqltext.MySQL, c.Values("-e --execute --init-command"), nil, !c.Has("-e --execute"))
		databaseMySQLTool(c)
	}
}

func databaseMySQLTool(c *Call) {
	// To the client this word is a database's name, but whoever types it
	// usually means their password.
	for i, arg := range c.Argv[:len(c.Argv)-1] {
		if (arg == "-p" || arg == "--password") && !strings.HasPrefix(c.Argv[i+1], "-") {
			c.Secrets = append(c.Secrets, c.Argv[i+1])
		}
	}
	databaseAt(c, c.Values("-h --host -S --socket"))
}

// databaseMySQLAdmin reads a list of commands, some of which take an argument.
func databaseMySQLAdmin(c *Call) {
	for i, verb := range c.Operands {
		switch {
		case verb == "drop":
			databaseEffect(c, sqltext.Wipes)
		case verb == "password":
			c.Secrets = append(c.Secrets, c.Operands[i+1:]...)
			c.Is(action.Database, c.Traits|action.Secret, "changes a database password")
		case !hasField("ping status version processlist variables extended-status", verb) && c.Does == action.Query:
			c.Is(action.Database, c.Traits, "changes or stops a database server")
		}
	}
	databaseMySQLTool(c)
}

// databaseEmbedded judges "sqlite3 FILE SQL..." and the same for duckdb.
func databaseEmbedded(c *Call) {
	if c.Does != action.ReadFiles {
		return
	}
	dialect, file, texts := sqltext.SQLite, ":memory:", c.Values("-c -s")
	if c.Argv[0] == "duckdb" {
		dialect = sqltext.DuckDB
	}
	if len(c.Operands) > 0 {
		file, texts = c.Operands[0], append(texts, c.Operands[1:]...)
	}
	effect := databaseSQL(c, dialect, append(c.Values("-cmd"), texts...), c.Values("-init -f"), len(texts) == 0)
	if uri, ok := strings.CutPrefix(file, "file:"); ok {
		file, _, _ = strings.Cut(uri, "?")
		if strings.Contains(file, "%") || strings.HasPrefix(file, "//") && !strings.HasPrefix(file, "///") {
			c.Doubt("opens a database whose name is encoded")
		}
	}
	switch {
	case file == ":memory:" || file == "":
		if len(c.Touches) == 0 && c.doubt == "" && !c.Traits.Has(action.RunsDownload) {
			c.Is(action.ReadFiles, 0, "runs SQL on a database that exists only in memory")
		}
	case strings.Contains(file, ":"):
		databaseAt(c, []string{file})
		c.Doubt("opens a database that is not a plain file")
	case effect > sqltext.Reads:
		c.Touch(action.Write, file)
	case c.doubt != "":
		c.Touch(action.Read, file)
		c.Touch(action.Use, file)
	default:
		c.Touch(action.Read, file)
	}
	for _, touch := range c.Touches {
		if touch.Access == action.Write && c.Does == action.ReadFiles {
			c.Is(action.WriteFiles, c.Traits, "reads from a database into a file")
		}
	}
}

func databaseClickHouse(c *Call) {
	databaseSQL(c, sqltext.Any, c.Values("-q --query"), c.Values("--queries-file"), !c.Has("-q --query --queries-file"))
	databaseAt(c, c.Values("-h --host"))
}

func databaseOperandsAreSQL(c *Call) {
	var texts []string
	if len(c.Operands) > 0 {
		texts = []string{strings.Join(c.Operands, " ")}
	}
	databaseSQL(c, sqltext.Any, texts, nil, len(texts) == 0)
	databaseAt(c, nil)
}

func databaseD1(c *Call) {
	databaseSQL(c, sqltext.SQLite, c.Values("--command"), c.Values("--file"), false)
	if !c.Has("--local") || c.Has("--remote") {
		databaseAt(c, nil)
	}
}
