package tasks

// A node is a value of a TOML or YAML file: text, a list or a table. A nil
// node is an absent one.
type node struct {
	key  string
	text string
	// children are a list's items, which have no key, or a table's members.
	children []*node
}

// maxMembers bounds a table, whose members are looked up one by one.
const maxMembers = 2048

func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		var found *node
		for _, child := range n.all() {
			if child.key == key {
				found = child
			}
		}
		n = found
	}
	return n
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return n.text
}

// items returns a list's items, or else the node itself.
func (n *node) items() []*node {
	switch {
	case n == nil:
		return nil
	case len(n.children) > 0 && n.children[0].key == "":
		return n.children
	case len(n.children) == 0 && n.text == "":
		return nil
	default:
		return []*node{n}
	}
}

func (n *node) texts() []string {
	var all []string
	for _, item := range n.items() {
		if item.text != "" {
			all = append(all, item.text)
		}
	}
	return all
}

// reach returns the node under keys, making the tables on the way.
func (n *node) reach(keys []string) *node {
	for _, key := range keys {
		child := n.get(key)
		if child == nil {
			child = &node{key: key}
			if len(n.children) < maxMembers {
				n.children = append(n.children, child)
			}
		}
		n = child
	}
	return n
}
