/* The accessibility tree of the programs on the session's bus. */
#include "tests/accessible.h"

static GDBusConnection *connect_to_bus(void)
{
    g_autoptr(GDBusConnection) session = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    g_autoptr(GVariant) reply =
        g_dbus_connection_call_sync(session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus",
                                    "GetAddress", NULL, NULL, 0, -1, NULL, NULL);
    const char *address = NULL;

    g_assert_nonnull(reply);
    g_variant_get(reply, "(&s)", &address);
    return g_dbus_connection_new_for_address_sync(
        address,
        G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
            G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
        NULL, NULL, NULL);
}

/* The first value of the reply. */
static GVariant *call(Node *node, const char *interface, const char *method, GVariant *arguments)
{
    static GDBusConnection *bus;
    const char *owner = NULL;
    const char *path = NULL;

    bus = bus ? bus : connect_to_bus();
    g_variant_get(node, "(&s&o)", &owner, &path);

    g_autoptr(GVariant) reply = g_dbus_connection_call_sync(bus, owner, path, interface, method,
                                                            arguments, NULL, 0, -1, NULL, NULL);
    return reply ? g_variant_get_child_value(reply, 0) : NULL;
}

GVariant *accessible_call(Node *node, const char *kind, const char *method, GVariant *arguments)
{
    g_autofree char *interface = g_strconcat("org.a11y.atspi.", kind, NULL);

    return call(node, interface, method, arguments);
}

static GVariant *get_property(Node *node, const char *property)
{
    g_autoptr(GVariant) boxed = call(node, "org.freedesktop.DBus.Properties", "Get",
                                     g_variant_new("(ss)", "org.a11y.atspi.Accessible", property));

    return boxed ? g_variant_get_variant(boxed) : NULL;
}

static gboolean has_name(Node *node, const char *pattern)
{
    g_autoptr(GVariant) name = get_property(node, "Name");

    return name && g_regex_match_simple(pattern, g_variant_get_string(name, NULL), 0, 0);
}

char *accessible_trace(Node *node)
{
    g_autoptr(GVariant) name = get_property(node, "Name");
    g_autoptr(Node) parent = name ? get_property(node, "Parent") : NULL;
    g_autofree char *above = parent && !has_name(node, "Adit$") ? accessible_trace(parent) : NULL;

    return g_strjoin(" < ", name ? g_variant_get_string(name, NULL) : "", above, NULL);
}

static gboolean has_focus(Node *node)
{
    g_autoptr(GVariant) words = accessible_call(node, "Accessible", "GetState", NULL);
    guint32 states = 0;

    if (words)
        g_variant_get_child(words, 0, "u", &states);
    return (states & 1U << ATSPI_STATE_FOCUSED) != 0;
}

static Node *search(Node *node, AtspiRole role, const char *pattern)
{
    g_autoptr(GVariant) own_role = accessible_call(node, "Accessible", "GetRole", NULL);

    if (own_role && g_variant_get_uint32(own_role) == role &&
        (pattern ? has_name(node, pattern) : has_focus(node)))
        return g_variant_ref(node);

    g_autoptr(GVariant) children = accessible_call(node, "Accessible", "GetChildren", NULL);
    Node *found = NULL;
    for (size_t i = 0; children && !found && i < g_variant_n_children(children); i++) {
        g_autoptr(Node) child = g_variant_get_child_value(children, i);
        found = search(child, role, pattern);
    }
    return found;
}

Node *accessible_find(AtspiRole role, const char *pattern)
{
    g_autoptr(Node) desktop = g_variant_ref_sink(
        g_variant_new("(so)", "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"));

    return search(desktop, role, pattern);
}
