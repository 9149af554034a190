/* The accessibility tree of the programs on the session's bus.
 *
 * These are plain D-Bus calls, because libatspi's cache crashes now and then when a node vanishes
 * under it, as they do in a live window. */
#pragma once

#include <atspi/atspi-constants.h>
#include <gio/gio.h>

/* A node is a GVariant of its bus name and its path. */
typedef GVariant Node;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, g_variant_unref)

/* The first node with this role whose name matches a regular expression, or, with no pattern, that
 * has the focus. NULL if there is none. */
Node *accessible_find(AtspiRole role, const char *pattern);

/* Calls a method of the interface org.a11y.atspi.`kind`. NULL if the node is gone. */
GVariant *accessible_call(Node *node, const char *kind, const char *method, GVariant *arguments);

/* The names of a node and of all above it. */
char *accessible_trace(Node *node);
