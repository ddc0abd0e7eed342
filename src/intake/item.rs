//! A file or a folder, on disk or inside a zip. Reading one never follows a link or waits.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{self, File},
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use percent_encoding::{CONTROLS, percent_encode};
use zip::ZipArchive;

const MAX_ZIP_ENTRIES: usize = 500_000;
/// A Visual Studio project with its caches is about half of this.
pub const MAX_INNER_ZIP_MB: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    TooLarge,
    NotAFile,
    Unreadable,
}

/// The words complete "The file ...".
pub type Refusal = (Obstacle, String);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Folder,
    File,
    Link,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub shape: Shape,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
    /// A folder's members, or a file's own entry.
    Zipped(Archive, Vec<Member>),
}

#[derive(Clone)]
struct Member {
    /// Below the item.
    path: String,
    index: usize,
    shape: Shape,
}

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}
type Archive = Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>;

impl Item {
    /// A path that the user named, which may be a link.
    pub fn named(path: &Path) -> Self {
        Self::on_disk(path.into(), if path.is_dir() { Shape::Folder } else { Shape::File })
    }

    pub fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        Self { name, shape: Shape::File, place: Place::Memory(bytes.into()) }
    }

    fn on_disk(path: PathBuf, shape: Shape) -> Self {
        // Two names that are not UTF-8 must stay two.
        let chunks = path.file_name().unwrap_or_default().as_encoded_bytes().utf8_chunks();
        let name =
            chunks.map(|chunk| format!("{}{}", chunk.valid(), percent_encode(chunk.invalid(), CONTROLS)));
        Self { name: name.collect(), shape, place: Place::Disk(path) }
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn has_extension(&self, known: &[&str]) -> bool {
        let extension = Path::new(&self.name).extension().unwrap_or_default();
        self.shape != Shape::Folder && known.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn is_zip(&self) -> bool {
        self.shape == Shape::File && self.has_extension(&["zip"])
    }

    pub fn is_container(&self) -> bool {
        self.shape == Shape::Folder || self.is_zip()
    }

    /// One that only another program can open.
    pub fn is_other_archive(&self) -> bool {
        self.has_extension(&["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "zipx"])
    }

    pub fn may_hold_c(&self) -> bool {
        self.shape != Shape::File || self.has_extension(&["c", "zip"]) || self.is_other_archive()
    }

    pub fn is_zipped(&self) -> bool {
        matches!(self.place, Place::Zipped(..))
    }

    /// Where it really is, if it is on disk.
    pub fn real_path(&self) -> Option<PathBuf> {
        let Place::Disk(path) = &self.place else { return None };
        fs::canonicalize(path).ok()
    }

    /// What a folder or a zip holds, by name, without what systems and editors leave behind.
    pub fn children(&self) -> Result<Vec<Self>, Refusal> {
        let mut children = match (&self.place, self.shape) {
            (Place::Disk(path), Shape::Folder) => list(path).map_err(|error| unreadable(error.kind()))?,
            (Place::Zipped(archive, members), Shape::Folder) => group(archive, members),
            (Place::Disk(path), _) => unzip(BufReader::new(open(path)?))?,
            _ => unzip(Cursor::new(self.read(MAX_INNER_ZIP_MB)?))?,
        };
        children.retain(|child| {
            !child.name.starts_with('.')
                && !["__MACOSX", "Thumbs.db", "desktop.ini"]
                    .iter()
                    .any(|known| child.name.eq_ignore_ascii_case(known))
        });
        children.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(children)
    }

    pub fn read(&self, megabytes: u64) -> Result<Vec<u8>, Refusal> {
        let too_large = || (Obstacle::TooLarge, format!("is larger than the limit of {megabytes} MB"));
        let (limit, mut bytes) = (megabytes << 20, Vec::new());
        match &self.place {
            Place::Disk(path) => open(path)?
                .take(limit + 1)
                .read_to_end(&mut bytes)
                .map_err(|error| unreadable(error.kind()))?,
            Place::Memory(own) => own.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?,
            Place::Zipped(archive, members) => {
                let mut archive = archive.lock();
                let entry = archive.by_index(members[0].index).map_err(unreadable)?;
                if entry.size() > limit {
                    return Err(too_large());
                }
                // The stated size may be a lie.
                entry.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?
            }
        };
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
    }
}

fn unreadable(why: impl Display) -> Refusal {
    (Obstacle::Unreadable, format!("cannot be read: {why}"))
}

fn open(path: &Path) -> Result<File, Refusal> {
    if !path.exists() {
        return Err((Obstacle::Unreadable, "does not exist".into()));
    }
    // Opening a FIFO would wait for a writer.
    if !fs::metadata(path).map_err(|error| unreadable(error.kind()))?.is_file() {
        return Err((Obstacle::NotAFile, "is not an ordinary file".into()));
    }
    File::open(path).map_err(|error| unreadable(error.kind()))
}

fn shape(is_link: bool, is_folder: bool) -> Shape {
    match (is_link, is_folder) {
        (true, _) => Shape::Link,
        (_, true) => Shape::Folder,
        _ => Shape::File,
    }
}

fn list(folder: &Path) -> io::Result<Vec<Item>> {
    let item = |entry: fs::DirEntry| {
        let kind = entry.file_type()?;
        Ok(Item::on_disk(entry.path(), shape(kind.is_symlink(), kind.is_dir())))
    };
    fs::read_dir(folder)?.map(|entry| item(entry?)).collect()
}

fn unzip(reader: impl Seekable + 'static) -> Result<Vec<Item>, Refusal> {
    let archive = ZipArchive::new(Box::new(reader) as Box<dyn Seekable>)
        .map_err(|error| (Obstacle::Unreadable, format!("is not a whole zip file ({error})")))?;
    if archive.len() > MAX_ZIP_ENTRIES {
        return Err((Obstacle::TooLarge, format!("has more than the limit of {MAX_ZIP_ENTRIES} entries")));
    } else if archive.has_duplicate_names() {
        return Err((Obstacle::Unreadable, "has two entries of the same name".into()));
    }
    let member = |index| {
        let entry = archive.by_index_data(index).map_err(unreadable)?;
        let name = entry.name().map_err(unreadable)?;
        // In some code pages, the second half of a letter has the backslash's number.
        let separators: &[_] = if name.as_bytes() == entry.name_raw() { &['/', '\\'] } else { &['/'] };
        let parts: Vec<_> = name.split(separators).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        Ok(Member { path: parts.join("/"), index, shape: shape(entry.is_symlink(), entry.is_dir()) })
    };
    let members = (0..archive.len()).map(member).collect::<Result<Vec<_>, _>>()?;
    Ok(group(&Arc::new(Mutex::new(archive)), &members))
}

/// One item for each first part of the members' paths.
fn group(archive: &Archive, members: &[Member]) -> Vec<Item> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for member in members.iter().filter(|member| !member.path.is_empty()) {
        let (first, rest) = member.path.split_once('/').unwrap_or((&member.path, ""));
        let shape = if rest.is_empty() { member.shape } else { Shape::Folder };
        // Two files can come to one name once `..` is dropped, and must stay two.
        let apart = (shape != Shape::Folder).then_some(member.index);
        groups.entry((first, shape, apart)).or_default().push(Member { path: rest.into(), ..*member });
    }
    let item = |((name, shape, _), members): ((&str, _, _), _)| Item {
        name: name.into(),
        shape,
        place: Place::Zipped(archive.clone(), members),
    };
    groups.into_iter().map(item).collect()
}
