#include "store/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/embed.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "store/sql.h"

enum {
    MOST_WAITS = 4000, /* about 20 s */
    FEW_WAITS = 200,
};

/* NORMAL loses no commit when a process dies, and spares each answer a wait for the disk. */
#define USUAL_SYNC "PRAGMA synchronous = NORMAL"

/* Writers hold the lock for well under a millisecond, so look often. */
static int wait_for_lock(void *data, int waits)
{
    const struct store *store = data;
    clock_sleep_ms(waits < 20 ? 1 : 5);
    return waits < store->most_waits;
}

/*
 * The files of data/migrations/ in the order of their names. The database's user_version is how
 * many it has had. Once released, one is never changed: a change to the schema is a new file.
 */
static const char *migration(int64_t index)
{
    for (size_t i = 0; i < embedded_file_count; i++)
        if (str_starts(embedded_files[i].name, "migrations/") && index-- == 0)
            return embedded_files[i].text;
    return NULL;
}

static int read_version(struct store *store, int64_t *version, struct error *err)
{
    if (sql_number(store, "PRAGMA user_version", NULL, version, err) < 0)
        return -1;
    if (*version == 0 || migration(*version - 1))
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "The store %s was written by a newer consult (format %lld), and has been left "
                     "as it is. Upgrade consult, or set CONSULT_HOME to another folder.",
                     store->path, (long long)*version);
}

/* The version is read again under the lock, since another process may have got there first. */
static int migrate(struct store *store, struct error *err)
{
    int64_t version;
    if (read_version(store, &version, err) < 0)
        return -1;
    for (; migration(version); version++)
        if (sql_script(store, migration(version), err) < 0)
            return -1;
    char sql[48];
    snprintf(sql, sizeof sql, "PRAGMA user_version = %lld", (long long)version);
    return sql_script(store, sql, err);
}

/* When two processes switch a new database at once, SQLite fails one without waiting. */
static int switch_to_wal(struct store *store, struct error *err)
{
    for (int waits = 0; sql_script(store, "PRAGMA journal_mode = WAL", err) < 0; waits++)
        if (sqlite3_errcode(store->db) != SQLITE_BUSY || !wait_for_lock(store, waits * 8))
            return -1;
    return 0;
}

/* A new store has nothing to lose, so its first run is spared five waits for the disk. */
static int bring_up_to_date(struct store *store, bool is_new, struct error *err)
{
    chmod(store->path, 0600); /* the folder may be older than consult, and open to others */
    if ((is_new && sql_script(store, "PRAGMA synchronous = OFF", err) < 0) ||
        switch_to_wal(store, err) < 0 || store_begin(store, err) < 0 ||
        store_end(store, migrate(store, err), err) < 0)
        return -1;
    return sql_script(store, USUAL_SYNC, err);
}

/* SQLite would take such a log for an empty one, and write over the commits that it holds. */
static int check_log(const struct store *store, struct error *err)
{
    static const char magic[] = "\x37\x7f\x06";
    struct arena *arena = arena_new();
    const char *head = file_head(arena, arena_printf(arena, "%s-wal", store->path), strlen(magic));
    bool sound = str_starts(magic, head);
    arena_free(arena);
    if (sound)
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "The store's log %s-wal is damaged, and has been left as it is. Move it aside "
                     "to go on without the latest runs and their charges, or restore a backup.",
                     store->path);
}

/* SQLite gives these the database's mode, so they stay read-only after that has been put right. */
static void unlock_side_files(const struct store *store)
{
    static const char *const endings[] = {"-wal", "-shm"};
    for (size_t i = 0; i < COUNT(endings) && !sqlite3_db_readonly(store->db, "main"); i++) {
        struct buf path = {0};
        struct stat info;
        buf_printf(&path, "%s%s", store->path, endings[i]);
        if (stat(path.data, &info) == 0 && !(info.st_mode & S_IWUSR))
            chmod(path.data, 0600);
        buf_release(&path);
    }
}

static int set_up(struct store *store, struct error *err)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(store->path, &store->db, flags, NULL) != SQLITE_OK)
        return sql_fail(store, err);
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    unlock_side_files(store);

    int64_t version;
    if (read_version(store, &version, err) < 0 ||
        sql_script(store, USUAL_SYNC "; PRAGMA cache_size = -512", err) < 0)
        return -1;
    return migration(version) ? bring_up_to_date(store, version == 0, err) : 0;
}

static struct store *open_with(const char *home, int most_waits, struct error *err)
{
    if (file_make_folder(home, err) < 0)
        return NULL;
    struct buf path = {0};
    buf_printf(&path, "%s/consult.db", home);
    struct store *store = xalloc(sizeof *store);
    store->path = path.data;
    store->most_waits = most_waits;
    if (check_log(store, err) == 0 && set_up(store, err) == 0)
        return store;
    store_close(store);
    return NULL;
}

struct store *store_open(const char *home, struct error *err)
{
    return open_with(home, MOST_WAITS, err);
}

struct store *store_open_briefly(const char *home, struct error *err)
{
    return open_with(home, FEW_WAITS, err);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    sql_forget_prepared(store);
    sqlite3_close(store->db);
    free(store->path);
    free(store);
}

bool store_is_current(struct store *store)
{
    int moved = 0;
    int64_t version;
    struct error ignored;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return !moved && read_version(store, &version, &ignored) == 0;
}

int store_data_version(struct store *store, int64_t *version, struct error *err)
{
    return sql_number(store, "PRAGMA data_version", NULL, version, err);
}

int store_begin(struct store *store, struct error *err)
{
    return sql_run(store, "BEGIN IMMEDIATE", NULL, err);
}

int store_try_begin(struct store *store, struct error *err)
{
    sqlite3_busy_handler(store->db, NULL, NULL);
    int status = store_begin(store, err);
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    return status;
}

int store_end(struct store *store, int status, struct error *err)
{
    if (status == 0 && sql_run(store, "COMMIT", NULL, err) == 0)
        return 0;
    struct error ignored; /* SQLite may have rolled back already */
    sql_run(store, "ROLLBACK", NULL, &ignored);
    return -1;
}

int store_compact(struct store *store, struct error *err)
{
    /* The keyword index keeps deleted documents' words until its segments are merged. */
    return sql_script(store,
                      "INSERT INTO keywords (keywords) VALUES ('optimize');"
                      " VACUUM; PRAGMA wal_checkpoint(TRUNCATE)",
                      err);
}

int store_check(struct store *store, struct error *err)
{
    int64_t faults;
    if (sql_number(store, "SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'", NULL,
                   &faults, err) < 0)
        return -1;
    if (!faults)
        return 0;
    return fail_with(
        err, ERROR_INTERNAL,
        "The store %s is damaged. Move it aside to start a new one, or restore a backup.",
        store->path);
}
