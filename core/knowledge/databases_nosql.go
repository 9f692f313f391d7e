package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/sqltext"
	"leastgrant.example/leastgrant/core/word"
)

const (
	databaseRedisReads = "ping echo info dbsize time select get mget exists type ttl pttl strlen getrange keys scan randomkey object " +
		"hget hmget hgetall hkeys hvals hlen hexists hscan llen lrange lindex smembers sismember scard sscan zrange zrevrange " +
		"zrangebyscore zcard zcount zscore zrank zscan xlen xrange xrevrange xinfo xpending xread json.get monitor subscribe psubscribe pubsub " +
		"client-list client-info memory-usage memory-stats slowlog-get cluster-info cluster-nodes"
	databaseRedisChanges = "set setex setnx mset append incr incrby decr decrby expire pexpire persist rename del unlink getdel " +
		"hset hmset hdel hincrby lpush rpush lpop rpop lrem ltrim sadd srem spop zadd zrem xadd xdel xack xtrim json.set publish save bgsave shutdown client-kill"

	databaseMongoReads = "find findOne count countDocuments estimatedDocumentCount distinct aggregate limit skip sort project pretty toArray explain " +
		"getCollection getCollectionNames getSiblingDB getName getIndexes stats version serverStatus status ObjectId ISODate Date print printjson stringify"
	databaseMongoChanges = "insert insertOne insertMany update updateOne updateMany replaceOne deleteOne deleteMany remove findOneAndUpdate " +
		"findOneAndDelete bulkWrite createIndex createCollection createUser renameCollection"
)

func databaseRedis(c *Call) {
	worst := sqltext.Reads
	switch {
	case len(c.Operands) > 0:
		worst = databaseRedisCommand(c, c.Operands)
		c.Texts = append(c.Texts, c.Operands[min(2, len(c.Operands)):]...)
	case c.Stdin.Connected && (c.Stdin.Text == "" || !word.Bounded(c.Stdin.Text)):
		c.Doubt("runs Redis commands that cannot be seen")
		fallthrough
	default:
		for line := range strings.Lines(c.Stdin.Text) {
			if words := strings.Fields(line); len(words) > 0 {
				worst = max(worst, databaseRedisCommand(c, words))
			}
		}
	}
	databaseEffect(c, worst)
	// Unlike the SQL clients, it takes no server from the environment.
	databaseAt(c, append(c.Values("-h -u -s"), "localhost"))
}

func databaseRedisCommand(c *Call, words []string) sqltext.Effect {
	verb := strings.ToLower(words[0])
	if hasField("client memory slowlog cluster config", verb) && len(words) > 1 {
		verb += "-" + strings.ToLower(words[1])
	}
	switch {
	case hasField(databaseRedisReads, verb):
		return sqltext.Reads
	case hasField("flushall flushdb replicaof slaveof cluster-reset", verb):
		return sqltext.Wipes
	case hasField("del unlink", verb) && !word.Known(strings.Join(words, "")):
		return sqltext.Destroys
	case hasField(databaseRedisChanges, verb):
		return sqltext.Changes
	case verb == "auth":
		c.Secrets = append(c.Secrets, words[1:]...)
		return sqltext.Reads
	case verb == "config-get":
		if names := strings.ToLower(strings.Join(words[2:], " ")); strings.ContainsAny(names, "*?[") || strings.Contains(names, "pass") || strings.Contains(names, "auth") {
			c.Also(action.Secret, "prints Redis settings that hold its password")
		}
		return sqltext.Reads
	case hasField("config-set config-rewrite acl module", verb):
		c.Traits |= action.Opaque
		return sqltext.Changes
	default:
		c.Doubt("runs a Redis command that LeastGrant does not know")
		return sqltext.Unknown
	}
}

func databaseMongo(c *Call) {
	scripts := c.Values("--eval")
	if len(scripts) == 0 && c.Stdin.Connected {
		scripts = []string{c.Stdin.Text}
	}
	if c.Has("-f --file") || len(c.Operands) > 1 || len(c.Operands) == 1 && strings.HasSuffix(c.Operands[0], ".js") {
		c.Doubt("runs a script against a database")
	}
	worst := sqltext.Reads
	for _, script := range scripts {
		effect := databaseMongoScript(c, script)
		worst = max(worst, effect)
		c.Labels = append(c.Labels, Label{Argument: script, Placeholder: "<mongo:" + [...]string{"script", "find", "change", "drop", "erase"}[effect] + ">"})
	}
	databaseEffect(c, worst)
	databaseMongoTool(c)
}

// databaseMongoScript goes by the names that a script calls. It is
// JavaScript, so anything but a plain chain of known calls is not understood.
func databaseMongoScript(c *Call, script string) sqltext.Effect {
	effect := sqltext.Reads
	plain := script != "" && word.Bounded(script) && !strings.ContainsAny(script, "`\\=")
	for _, marker := range [...]string{"$out", "$merge", "$where", "$function", "process"} {
		plain = plain && !strings.Contains(script, marker)
	}
	for rest := script; ; {
		before, after, called := strings.Cut(rest, "(")
		if !called {
			break
		}
		before = strings.TrimSpace(before)
		name := before[strings.LastIndexAny(before, " \n\t.,;:{[")+1:]
		filter := strings.TrimLeft(after, " \n{")
		everything := strings.HasPrefix(filter, "}") || strings.HasPrefix(filter, ")")
		switch {
		case hasField("drop dropDatabase", name), hasField("deleteMany remove", name) && everything:
			effect = sqltext.Wipes
		case strings.HasPrefix(name, "drop"), name == "updateMany" && everything:
			effect = max(effect, sqltext.Destroys)
		case hasField(databaseMongoChanges, name):
			effect = max(effect, sqltext.Changes)
		case !hasField(databaseMongoReads, name):
			plain = false
		}
		rest = after
	}
	if !plain {
		c.Doubt("runs a script against a database")
	}
	return effect
}

func databaseMongoTool(c *Call) {
	servers := append(c.Values("-h --host --uri"), "localhost")
	for _, operand := range c.Operands {
		// The shell takes "host/database" too, where the tools take a folder.
		if strings.Contains(operand, "://") || !word.Bounded(operand) || hasField("mongosh mongo", c.Argv[0]) && strings.ContainsAny(operand, ":/") {
			servers = append(servers, operand)
		}
	}
	databaseAt(c, servers)
}
