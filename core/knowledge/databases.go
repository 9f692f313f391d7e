package knowledge

import "leastgrant.example/leastgrant/core/action"

const (
	databasePostgresFlags = "-h=NAME --host=NAME -p=TEXT --port=TEXT -U=NAME --username=NAME -d=NAME --dbname=NAME -w --no-password -W --password"
	databaseMySQLFlags    = "-h=NAME --host=NAME -P=TEXT --port=TEXT -u=NAME --user=NAME -p=?SECRET --password=?SECRET -S=NAME --socket=NAME --protocol=TEXT " +
		"--ssl-mode=TEXT --ssl --skip-ssl --default-character-set=TEXT --connect-timeout=TEXT --login-path=NAME --defaults-file=LOAD --defaults-extra-file=LOAD"
	databaseMongoFlags = "--uri=NAME --host=NAME --port=TEXT -u=NAME --username=NAME -p=SECRET --password=SECRET --authenticationDatabase=NAME"

	databaseWipes = action.Wipes | action.Irreversible
)

var databasesModule = Module{Describe: "database clients", Programs: []Command{
	{Names: "psql", Does: action.Query, Note: "reads from a database", Operands: "NAME NAME", Refine: databasePsql,
		Flags: databasePostgresFlags + " -c=NAME --command=NAME -f=NAME --file=NAME -l --list -o=WRITE --output=WRITE -L=WRITE --log-file=WRITE " +
			"-v=TEXT --set=TEXT --variable=TEXT -X --no-psqlrc -1 --single-transaction -a --echo-all -b -e -E -q --quiet -n " +
			"-A --no-align -t --tuples-only -x --expanded -H --html --csv -F=TEXT --field-separator=TEXT -R=TEXT -P=TEXT --pset=TEXT -z -0 " +
			"--echo-errors --echo-queries --echo-hidden --no-readline --record-separator=TEXT --field-separator-zero --record-separator-zero -T=TEXT",
		When: []Variant{{Flags: "-V", Does: action.Inspect, Note: "prints its version"}}},
	{Names: "pg_isready", Does: action.Query, Note: "asks whether a database is up", Flags: databasePostgresFlags + " -q --quiet -t=TEXT --timeout=TEXT", Refine: databasePinged},
	{Names: "pg_dump", Does: action.Query, Note: "copies a database out", Style: OtherFlags, Operands: "NAME", Refine: databasePostgresTool,
		Flags: databasePostgresFlags + " -f=WRITE --file=WRITE -F=TEXT --format=TEXT -t=NAME --table=NAME -T=NAME -n=NAME --schema=NAME -N=NAME -j=TEXT -Z=TEXT"},
	{Names: "pg_dumpall", Does: action.Query, Traits: action.Secret, Note: "copies out every database and every role's password hash", Style: OtherFlags,
		Flags: databasePostgresFlags + " -f=WRITE --file=WRITE", Refine: databasePostgresTool},
	{Names: "pg_restore", Does: action.Database, Note: "loads a dump into a database", Style: OtherFlags, Operands: "READ", Refine: databasePostgresTool,
		Flags: databasePostgresFlags + " -f=WRITE --file=WRITE -F=TEXT -j=TEXT --jobs=TEXT -t=NAME -n=NAME", When: []Variant{
			{Flags: "-l --list", Does: action.ReadFiles, Note: "lists what a dump holds"},
			{Flags: "-c --clean", Traits: databaseWipes, Note: "replaces a database's contents with a dump"}}},
	{Names: "createuser", Does: action.Database, Note: "adds a role to a database server", Style: OtherFlags,
		Flags: "-d " + databasePostgresFlags, Operands: "NAME...", Refine: databasePostgresTool},
	// A script for pgbench is SQL that may also run shell commands.
	{Names: "pgbench", Does: action.Database, Note: "loads a database server to time it", Style: OtherFlags,
		Flags: "-d -f=CODE --file=CODE --log-prefix=WRITE " + databasePostgresFlags, Operands: "NAME...", Refine: databasePostgresTool},
	{Names: "createdb vacuumdb reindexdb", Does: action.Database, Note: "adds to a database server or maintains it", Style: OtherFlags,
		Flags: databasePostgresFlags + " -O=NAME -T=NAME -E=TEXT", Operands: "NAME...", Refine: databasePostgresTool},
	{Names: "dropdb dropuser", Does: action.Database, Traits: databaseWipes, Note: "deletes a database or a role", Style: OtherFlags,
		Flags: databasePostgresFlags, Operands: "NAME...", Refine: databasePostgresTool},
	{Names: "initdb", Does: action.WriteFiles, Note: "creates an empty database folder", Operands: "WRITETREE", Refine: databaseFolderNamed,
		Flags: "-D=WRITETREE --pgdata=WRITETREE -U=NAME --username=NAME -A=TEXT --auth=TEXT -E=TEXT --encoding=TEXT --locale=TEXT --no-locale -N --no-sync " +
			"--auth-host=TEXT --auth-local=TEXT -k --data-checksums --no-instructions --lc-collate=TEXT --lc-ctype=TEXT --locale-provider=TEXT --pwfile=READ"},
	{Names: "pg_ctl", Does: action.Process, Note: "starts, stops or checks a database server", Flags: "-D=USE --pgdata=USE -l=WRITE --log=WRITE -m=TEXT -w -W -s -t=TEXT", Operands: "NAME"},

	{Names: "mysql mariadb", Does: action.Query, Note: "reads from a database", Operands: "NAME", Refine: databaseMySQL,
		Flags: databaseMySQLFlags + " -e=NAME --execute=NAME --init-command=NAME -D=NAME --database=NAME -B --batch -N --skip-column-names -s --silent " +
			"-r --raw -t --table -E --vertical -H --html -X --xml -v --verbose -f --force -A --no-auto-rehash --tee=WRITE " +
			"--column-names --show-warnings -U --safe-updates -n --unbuffered -q --quick -C --compress --no-defaults --max-allowed-packet=TEXT --ssl-ca=LIST",
		When: []Variant{{Flags: "-V", Does: action.Inspect, Note: "prints its version"}}},
	{Names: "mysqldump mariadb-dump mysqlshow", Does: action.Query, Note: "copies a database out", Style: OtherFlags, Operands: "NAME...", Refine: databaseMySQLTool,
		Flags: databaseMySQLFlags + " -r=WRITE --result-file=WRITE -T=WRITETREE --tab=WRITETREE --log-error=WRITE --plugin-dir=LOAD", When: []Variant{
			{Flags: "--print-defaults", Traits: action.Secret, Note: noteShowsSecrets},
			{Flags: "--delete-master-logs --delete-source-logs", Does: action.Database, Traits: action.Irreversible, Note: "copies a database out and deletes the server's logs"}}},
	{Names: "mysqladmin mariadb-admin", Does: action.Query, Note: "asks how a database server is doing", Flags: databaseMySQLFlags + " -f --force -s --silent --wait=?TEXT",
		Operands: "NAME...", Refine: databaseMySQLAdmin},

	{Names: "sqlite3", Does: action.ReadFiles, Note: "reads from a database file", Style: SingleDash, Operands: "NAME...", Refine: databaseEmbedded,
		Flags: "-cmd=NAME -init=NAME -readonly -safe -bail -batch -echo -header -noheader -column -csv -json -line -list -markdown -table -box -tabs " +
			"-html -quote -ascii -nofollow -stats -separator=TEXT -newline=TEXT -nullvalue=TEXT", When: []Variant{{Flags: "-version", Does: action.Inspect, Note: "prints its version"}}},
	{Names: "duckdb", Does: action.ReadFiles, Note: "reads from a database file", Style: SingleDash, Operands: "NAME...", Refine: databaseEmbedded,
		Flags: "-c=NAME -s=NAME -cmd=NAME -f=NAME -init=NAME -readonly -bail -batch -echo -header -noheader -column -csv -json -line -list -markdown -table -box " +
			"-separator=TEXT -nullvalue=TEXT", When: []Variant{{Flags: "-version", Does: action.Inspect, Note: "prints its version"}}},

	{Names: "clickhouse-client", Does: action.Query, Note: "reads from a database", Flags: databaseClickHouseFlags, Refine: databaseClickHouse},
	{Names: "clickhouse", Does: action.Inspect, Note: "prints its usage", Sub: []Command{
		{Names: "client", Does: action.Query, Note: "reads from a database", Flags: databaseClickHouseFlags, Refine: databaseClickHouse}}},

	{Names: "redis-cli valkey-cli", Does: action.Query, Note: "reads from Redis", Style: FlagsFirst, Operands: "NAME...", Refine: databaseRedis,
		Flags: "-h=NAME -p=TEXT -u=NAME -s=NAME -n=TEXT -a=SECRET --pass=SECRET --user=NAME --no-auth-warning --tls --raw --no-raw --csv --json -c -r=TEXT -i=TEXT " +
			"--scan --pattern=TEXT --count=TEXT --bigkeys --memkeys --stat --latency --rdb=WRITE " +
			"-2 -3 -e -d=TEXT -D=TEXT --sni=TEXT --cacert=LIST --cacertdir=LIST --cert=LIST --key=LIST --insecure --verbose --quoted-json --hotkeys --latency-history"},
	{Names: "mongosh mongo", Does: action.Query, Note: "reads from a database", Flags: databaseMongoFlags + " --eval=NAME -f=LOAD --file=LOAD --quiet --tls --json=?TEXT --norc",
		Operands: "NAME LOAD...", Refine: databaseMongo},
	{Names: "mongodump mongoexport", Does: action.Query, Note: "copies a database out", Style: OtherFlags, Operands: "NAME",
		Flags: databaseMongoFlags + " -d=NAME --db=NAME -c=NAME --collection=NAME -o=WRITETREE --out=WRITETREE --archive=?WRITE"},
	{Names: "mongorestore mongoimport", Does: action.Database, Note: "loads data into a database", Style: OtherFlags, Operands: "NAME...", Refine: databaseMongoTool,
		Flags: databaseMongoFlags + " -h=NAME -d=NAME --db=NAME -c=NAME --collection=NAME --file=READ --archive=?READ",
		When:  []Variant{{Flags: "--drop", Traits: databaseWipes, Note: "replaces a database's contents with a dump"}}},
}}

const databaseClickHouseFlags = "-h=NAME --host=NAME --port=TEXT -u=NAME --user=NAME --password=SECRET -d=NAME --database=NAME -s --secure " +
	"-q=NAME --query=NAME --queries-file=NAME -f=TEXT --format=TEXT -n --multiquery -t --time"
