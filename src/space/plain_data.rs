//! States that are plain data are packed by copying their bytes, with no bit work by hand.

use super::Key;

/// A value of a fixed size that owns no memory: an integer, a `bool`, a `char`, or an array, tuple
/// or `Option` of such values. [`plain_data!`](crate::plain_data) adds a struct or an enum, and
/// [`packed!`](crate::packed) makes a space with such states [`Packed`](super::Packed).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be plain data, so it cannot be packed",
    note = "for a struct or an enum, add `tremaux::plain_data!`",
    note = "for a state that owns memory, such as a `Vec`, end with `build_unpacked`"
)]
pub trait PlainData: Sized {
    /// How many bytes it takes in a key.
    const BYTES: usize;

    /// Writes it to the first [`BYTES`](Self::BYTES) of `bytes`, which are zero.
    fn write(&self, bytes: &mut [u8]);

    /// Reads what [`write`](Self::write) wrote.
    fn read(bytes: &[u8]) -> Self;

    /// Writes it, and returns the bytes that follow.
    #[inline(always)]
    fn write_next<'a>(&self, bytes: &'a mut [u8]) -> &'a mut [u8] {
        self.write(bytes);
        &mut bytes[Self::BYTES..]
    }

    /// Reads it, and moves `bytes` past it.
    #[inline(always)]
    fn read_next(bytes: &mut &[u8]) -> Self {
        let value = Self::read(bytes);
        *bytes = &bytes[Self::BYTES..];
        value
    }
}

/// Implements [`PlainData`] for a struct, given its fields, or for an enum without fields.
///
/// ```
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// enum Bank { Near, Far }
///
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Crossing { boat: Bank, goats: u8, wolves: u8 }
///
/// tremaux::plain_data!(enum Bank { Near, Far });
/// tremaux::plain_data!(struct Crossing { boat, goats, wolves });
/// assert_eq!(<Crossing as tremaux::PlainData>::BYTES, 3);
/// ```
#[macro_export]
macro_rules! plain_data {
    (struct $name:ident { $($field:tt),+ $(,)? }) => {
        impl $crate::PlainData for $name {
            const BYTES: usize = 0 $(+ $crate::field_bytes(|value: &Self| &value.$field))+;

            #[inline(always)]
            fn write(&self, bytes: &mut [u8]) {
                $(let bytes = $crate::PlainData::write_next(&self.$field, bytes);)+
                let _ = bytes;
            }

            #[inline(always)]
            fn read(mut bytes: &[u8]) -> Self {
                Self { $($field: $crate::PlainData::read_next(&mut bytes)),+ }
            }
        }
    };
    (enum $name:ident { $($variant:ident),+ $(,)? }) => {
        const _: () = {
            // The same variants, numbered from 0 whatever the enum's own numbers are.
            #[repr(u8)]
            enum Number { $($variant),+ }

            impl $crate::PlainData for $name {
                const BYTES: usize = 1;

                #[inline(always)]
                fn write(&self, bytes: &mut [u8]) {
                    bytes[0] = match self { $(Self::$variant => Number::$variant as u8),+ };
                }

                #[inline(always)]
                fn read(bytes: &[u8]) -> Self {
                    $(if bytes[0] == Number::$variant as u8 { return Self::$variant; })+
                    unreachable!("only a variant's number is written")
                }
            }
        };
    };
}

/// Implements [`Packed`](crate::Packed) for a space whose state is [`PlainData`] of up to 256 bytes.
///
/// ```
/// use tremaux::{Search, StateSpace};
///
/// struct Walk;
///
/// impl StateSpace for Walk {
///     type State = (i16, i16);
///     type Move = char;
///     fn start(&self) -> (i16, i16) { (0, 0) }
///     fn is_goal(&self, &at: &(i16, i16)) -> bool { at == (3, -4) }
///     fn successors(&self, &(x, y): &(i16, i16), mut emit: impl FnMut(char, (i16, i16))) {
///         emit('E', (x + 1, y));
///         emit('S', (x, y - 1));
///     }
/// }
///
/// tremaux::packed!(Walk);
/// assert_eq!(Search::new(&Walk).packed().bfs().solution().unwrap().cost, 7);
/// ```
#[macro_export]
macro_rules! packed {
    ($space:ty) => {
        impl $crate::Packed for $space {
            type Key = [u64; <<$space as $crate::StateSpace>::State as $crate::PlainData>::BYTES
                .div_ceil(8)];

            #[inline(always)]
            fn pack(&self, state: &Self::State) -> Self::Key {
                $crate::pack_plain(state)
            }

            #[inline(always)]
            fn unpack(&self, key: Self::Key) -> Self::State {
                $crate::unpack_plain(key)
            }
        }
    };
}

/// The key that holds the bytes of `state`.
#[inline(always)]
pub fn pack_plain<T: PlainData, K: Key>(state: &T) -> K {
    let mut key = K::zeroed();
    state.write(bytemuck::bytes_of_mut(&mut key));
    key
}

/// Reverses [`pack_plain`].
#[inline(always)]
pub fn unpack_plain<T: PlainData, K: Key>(key: K) -> T {
    T::read(bytemuck::bytes_of(&key))
}

/// The bytes of a struct's field, whose type a macro cannot name.
pub const fn field_bytes<Struct, Field: PlainData>(_: fn(&Struct) -> &Field) -> usize {
    Field::BYTES
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl PlainData for $integer {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn write(&self, bytes: &mut [u8]) {
                bytes[..Self::BYTES].copy_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(*bytes.first_chunk().expect("a key holds the whole state"))
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl PlainData for bool {
    const BYTES: usize = 1;

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

impl PlainData for char {
    const BYTES: usize = 4;

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        u32::from(*self).write(bytes);
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self::from_u32(u32::read(bytes)).expect("only a character's number is written")
    }
}

impl<T: PlainData> PlainData for Option<T> {
    const BYTES: usize = 1 + T::BYTES;

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        if let Some(value) = self {
            value.write(true.write_next(bytes));
        }
    }

    #[inline(always)]
    fn read(mut bytes: &[u8]) -> Self {
        bool::read_next(&mut bytes).then(|| T::read(bytes))
    }
}

impl<T: PlainData, const N: usize> PlainData for [T; N] {
    const BYTES: usize = N * T::BYTES;

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        for (index, item) in self.iter().enumerate() {
            item.write(&mut bytes[index * T::BYTES..]);
        }
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::read(&bytes[index * T::BYTES..]))
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))*) => {$(
        impl<$($item: PlainData),+> PlainData for ($($item,)+) {
            const BYTES: usize = 0 $(+ $item::BYTES)+;

            #[inline(always)]
            fn write(&self, bytes: &mut [u8]) {
                $(let bytes = self.$index.write_next(bytes);)+
                let _ = bytes;
            }

            #[inline(always)]
            fn read(mut bytes: &[u8]) -> Self {
                ($($item::read_next(&mut bytes),)+)
            }
        }
    )*};
}
tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
