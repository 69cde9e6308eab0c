package wire

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// UnknownError is a version, type or tag that a protocol does not have.
type UnknownError struct {
	What  string // "version", "type" or "tag"
	Name  string // empty for a tag, which is part of the message, and for a type that nothing names
	Known []string
}

func (e *UnknownError) Error() string {
	if e.What == "tag" {
		return "unknown tag; the known ones are " + listed(e.Known)
	}
	if e.What == "type" && e.Name == "" {
		return "unknown type: the message has no tag, and no type was given; the known ones are " + listed(e.Known)
	}
	return fmt.Sprintf("unknown %s %q; the known ones are %s", e.What, e.Name, listed(e.Known))
}

// Keyed is a model of a type that the schema declares under a key.
type Keyed interface {
	Model
	SchemaKey() string
}

// Hop is the step between two adjacent versions, in one direction.
type Hop struct {
	Convert func(e *Edit, key string)
	Renames [][2]string
}

func (h Hop) rename(key string) string {
	for _, pair := range h.Renames {
		if pair[0] == key {
			return pair[1]
		}
	}
	return key
}

// Lifetime is a type, and the versions that have it.
type Lifetime struct {
	key, first, last string
	ended, tagged    bool
	field, tag       string
}

// Since returns the lifetime of a type from its first version to the newest.
//
//go:noinline
func Since(version, key string) Lifetime {
	return Lifetime{key: key, first: version}
}

// Until ends a lifetime after a version.
func (l Lifetime) Until(version string) Lifetime {
	l.last, l.ended = version, true
	return l
}

// Tagged marks the type as the message that has this value in this field.
//
//go:noinline
func (l Lifetime) Tagged(field, value string) Lifetime {
	l.field, l.tag, l.tagged = field, value, true
	return l
}

// catalog is the types of one version.
type catalog struct {
	has        map[string]bool
	byTag      map[string]string
	field      string
	keys, tags []string
}

// VersionConverter takes one protocol's trees from version to version. It neither validates a
// message nor changes it in place.
type VersionConverter struct {
	versions   []string
	ups, downs []Hop
	catalogs   []func() *catalog
}

// NewConverter takes the versions oldest first. ups[i] and downs[i] join versions i and i+1.
func NewConverter(versions []string, ups, downs []Hop, types []Lifetime) *VersionConverter {
	c := &VersionConverter{versions: slices.Clone(versions), ups: ups, downs: downs}
	for at := range versions {
		c.catalogs = append(c.catalogs, sync.OnceValue(func() *catalog { return c.catalog(at, types) }))
	}
	return c
}

func (c *VersionConverter) catalog(at int, types []Lifetime) *catalog {
	found := &catalog{has: map[string]bool{}, byTag: map[string]string{}}
	for _, t := range types {
		if at < slices.Index(c.versions, t.first) || t.ended && at > slices.Index(c.versions, t.last) {
			continue
		}
		found.has[t.key], found.keys = true, append(found.keys, t.key)
		if t.tagged {
			found.field, found.byTag[t.tag], found.tags = t.field, t.key, append(found.tags, t.tag)
		}
	}
	return found
}

func unknown(what, name string, known []string) error {
	return &UnknownError{What: what, Name: name, Known: slices.Clone(known)}
}

func (c *VersionConverter) index(version string) (int, error) {
	if at := slices.Index(c.versions, version); at >= 0 {
		return at, nil
	}
	return 0, unknown("version", version, c.versions)
}

// TypeOf returns the key of a message's type. The tag decides, or else the root, if that is a type.
func (c *VersionConverter) TypeOf(message any, version string) (string, error) {
	at, err := c.index(version)
	if err != nil {
		return "", err
	}
	types := c.catalogs[at]()
	object, _ := plain(message).(map[string]any)
	tag, hasTag := object[types.field]
	if text, ok := plain(tag).(string); ok {
		if key, ok := types.byTag[text]; ok {
			return key, nil
		}
	}
	if hasTag && len(types.tags) > 0 {
		return "", unknown("tag", "", types.tags)
	}
	if !types.has["#"] {
		return "", unknown("type", "", types.keys)
	}
	return "#", nil
}

// hops calls visit on each hop between two versions, until that fails.
func (c *VersionConverter) hops(from, to string, visit func(hop Hop, from, to string) error) error {
	at, err := c.index(from)
	if err != nil {
		return err
	}
	end, err := c.index(to)
	for ; err == nil && at < end; at++ {
		err = visit(c.ups[at], c.versions[at], c.versions[at+1])
	}
	for ; err == nil && at > end; at-- {
		err = visit(c.downs[at-1], c.versions[at], c.versions[at-1])
	}
	return err
}

// Convert converts a message whose type [VersionConverter.TypeOf] finds.
func (c *VersionConverter) Convert(message any, from, to string) (Converted, error) {
	key, err := c.TypeOf(message, from)
	if err != nil {
		return Converted{}, err
	}
	return c.ConvertType(key, message, from, to)
}

// ConvertType converts a value of the type with this key. An error is a [*RefusalError], an
// [*UnknownError] or, for nesting past [MaxDepth], an [*Error].
func (c *VersionConverter) ConvertType(key string, message any, from, to string) (Converted, error) {
	at, err := c.index(from)
	if err != nil {
		return Converted{}, err
	}
	if types := c.catalogs[at](); !types.has[key] {
		return Converted{}, unknown("type", key, types.keys)
	}
	e := &Edit{cursor: cursor{value: opened(message)}}
	err = c.hops(from, to, func(hop Hop, from, to string) error {
		e.from, e.to, e.typeKey, e.outcomes = from, to, hop.rename(key), nil
		hop.Convert(e, key)
		key, e.passed = e.typeKey, append(e.passed, from)
		return e.err()
	})
	if err != nil {
		return Converted{}, err
	}
	if e.changed {
		message = e.value
	}
	return Converted{Message: message, Type: key, Losses: e.losses}, nil
}

// OldestVersion returns how far down a message goes before a step refuses it.
func (c *VersionConverter) OldestVersion(message any, from string) (string, error) {
	key, err := c.TypeOf(message, from)
	if err != nil {
		return "", err
	}
	return c.OldestVersionOfType(key, message, from)
}

// OldestVersionOfType is [VersionConverter.OldestVersion] for the type with this key.
func (c *VersionConverter) OldestVersionOfType(key string, message any, from string) (string, error) {
	_, err := c.ConvertType(key, message, from, c.versions[0])
	if refusal := new(RefusalError); errors.As(err, &refusal) {
		return refusal.From, nil
	} else if err != nil {
		return "", err
	}
	return c.versions[0], nil
}

// FromModel encodes a model of one version as a tree of another.
func (c *VersionConverter) FromModel(model Keyed, from, to string) (Converted, error) {
	tree, err := ToTree(model)
	if err != nil {
		return Converted{}, err
	}
	return c.ConvertType(model.SchemaKey(), tree, from, to)
}

// ToModel decodes a tree of one version into a model of another.
func (c *VersionConverter) ToModel(message any, from, to string, into Keyed) ([]Loss, error) {
	key, err := c.originOf(into.SchemaKey(), message, from, to)
	if err != nil {
		return nil, err
	}
	converted, err := c.ConvertType(key, message, from, to)
	if err != nil {
		return nil, err
	} else if converted.Type != into.SchemaKey() {
		return nil, unknown("type", into.SchemaKey(), []string{converted.Type})
	}
	return converted.Losses, FromTree(converted.Message, into)
}

// originOf returns the type that becomes this one. If several do, only the tag can tell.
func (c *VersionConverter) originOf(key string, message any, from, to string) (string, error) {
	keys := []string{key}
	err := c.hops(to, from, func(back Hop, later, earlier string) error {
		laterKeys := slices.Clone(keys)
		for i := range keys {
			keys[i] = back.rename(keys[i])
		}
		return c.hops(earlier, later, func(forth Hop, _, _ string) error {
			for _, pair := range forth.Renames {
				if slices.Contains(laterKeys, pair[1]) && !slices.Contains(keys, pair[0]) {
					keys = append(keys, pair[0])
				}
			}
			return nil
		})
	})
	if err != nil || len(slices.Compact(keys)) == 1 {
		return keys[0], err
	}
	return c.TypeOf(message, from)
}
