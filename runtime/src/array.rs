//! Arrays that live on the device.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::{Array, ArrayRef, Dimension};

use crate::backend::{Backend, Buffer, TensorTypeExt};
use crate::element::to_elements;
use crate::{Element, Error, Sharding};

/// An array on the device. Julia's `A[i, j]` is ndarray's `a[[i - 1, j - 1]]`.
///
/// Passing one to a Julia function copies nothing, and neither does cloning it.
///
/// ```
/// use julia_xla::{DeviceArray, ndarray::array};
///
/// let host = array![[1f32, 2., 3.], [4., 5., 6.]];
/// let device = DeviceArray::from_ndarray(&host)?;
/// assert_eq!(device.shape(), [2, 3]);
/// assert_eq!(device.to_ndarray()?, host);
/// # Ok::<(), julia_xla::Error>(())
/// ```
#[derive(Clone)]
pub struct DeviceArray<T, D> {
    buffer: Arc<Buffer>,
    /// Julia's size: the buffer's dimensions, reversed.
    shape: Arc<[usize]>,
    marker: PhantomData<(T, D)>,
}

impl<T: Element, D: Dimension> DeviceArray<T, D> {
    /// Copies an array or a view to the device. Any memory order will do; column-major is fastest.
    ///
    /// # Errors
    ///
    /// Fails if the device cannot start, or has no room.
    pub fn from_ndarray(array: &ArrayRef<T, D>) -> Result<Self, Error> {
        Self::from_buffer(Backend::global()?.upload(array.view())?)
    }

    /// Copies an array or a view to the devices of a [`Mesh`](crate::Mesh). Each gets only its part.
    ///
    /// # Errors
    ///
    /// Fails if the sharding does not suit the array's shape, or a device has no room.
    pub fn from_ndarray_sharded(
        array: &ArrayRef<T, D>,
        sharding: &Sharding,
    ) -> Result<Self, Error> {
        Self::from_buffer(sharding.upload(array.t().into())?)
    }

    /// A copy that is laid over a [`Mesh`](crate::Mesh) in this way. It passes through the host.
    ///
    /// # Errors
    ///
    /// Fails where [`to_ndarray`](Self::to_ndarray) or
    /// [`from_ndarray_sharded`](Self::from_ndarray_sharded) would.
    pub fn shard(&self, sharding: &Sharding) -> Result<Self, Error> {
        Self::from_ndarray_sharded(&self.to_ndarray()?, sharding)
    }

    /// Copies the array to the host, in column-major order as in Julia. Shards are put together.
    ///
    /// # Errors
    ///
    /// Fails if the host has no room, or the array is one for each replica and they differ.
    pub fn to_ndarray(&self) -> Result<Array<T, D>, Error> {
        Backend::global()?.download(&self.buffer)
    }

    /// Copies to the host what each of its devices holds, in their order.
    ///
    /// # Errors
    ///
    /// Fails if the host has no room.
    pub fn shards(&self) -> Result<Vec<Array<T, D>>, Error> {
        let Buffer::Sharded(sharded) = &*self.buffer else { return Ok(vec![self.to_ndarray()?]) };
        let shard = |device| {
            let (tile_type, bytes) = sharded.shard(device)?;
            Array::from_shape_vec(tile_type.dims, to_elements(&bytes)?)
                .and_then(|tile| tile.reversed_axes().into_dimensionality())
                .map_err(Error::internal)
        };
        (0..self.device_count()).map(shard).collect()
    }

    /// The number of devices that hold some or all of it.
    pub fn device_count(&self) -> usize {
        self.buffer.placement().map_or(1, |placement| placement.device_count())
    }

    /// The length of each axis: Julia's `size`.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The shape in the form that a pattern matches, such as `(rows, columns)`.
    pub fn dim(&self) -> D::Pattern {
        let mut dim = D::zeros(self.ndim());
        for (axis, &len) in self.shape.iter().enumerate() {
            dim[axis] = len;
        }
        dim.into_pattern()
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether the array has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Fails if the buffer has another element type or rank.
    pub(crate) fn from_buffer(buffer: impl Into<Arc<Buffer>>) -> Result<Self, Error> {
        let buffer = buffer.into();
        let found = buffer.tensor_type();
        let rank = D::NDIM.unwrap_or(found.dims.len());
        if found.element != T::TYPE || found.dims.len() != rank {
            return Err(Error::xla(format!(
                "{} is not an Array{{{},{rank}}}",
                found.describe(),
                T::TYPE.julia_name()
            )));
        }
        let shape = found.dims.iter().rev().copied().collect();
        Ok(Self { buffer, shape, marker: PhantomData })
    }

    pub(crate) fn buffer(&self) -> &Arc<Buffer> {
        &self.buffer
    }

    /// A replacement must have the same type.
    pub(crate) fn buffer_mut(&mut self) -> &mut Arc<Buffer> {
        &mut self.buffer
    }
}

impl<T: Element, D: Dimension> fmt::Debug for DeviceArray<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DeviceArray<{}>{:?}", T::TYPE.julia_name(), self.shape())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, Array3, Ix1, Ix2, arr0, array, s};

    use super::*;
    use crate::testing::{assert_fails, backend};
    use crate::{Complex, ErrorKind, bf16, f16};

    #[track_caller]
    fn round_trip<T: Element + PartialEq, D: Dimension>(array: &ArrayRef<T, D>) {
        let device = DeviceArray::from_ndarray(array).unwrap();
        assert_eq!((device.shape(), device.len()), (array.shape(), array.len()));
        assert_eq!(device.to_ndarray().unwrap(), array.view());
    }

    #[test]
    fn every_element_type_survives() {
        fn check<T: Element + PartialEq>(a: T, b: T) {
            assert_eq!(size_of::<T>(), T::TYPE.bytes());
            round_trip(&array![[a, b, b], [a, a, b]]);
            let scalar = backend().upload_scalar(T::TYPE, a.to_bit_pattern()).unwrap();
            assert_eq!(scalar.to_vec::<T>().unwrap(), [a]);
            assert_eq!(scalar.read_scalar().unwrap(), a.to_bit_pattern());
            assert_eq!(T::from_bit_pattern(a.to_bit_pattern()), a);
        }
        macro_rules! check_limits {
            ($($type:ty),*) => { $(check(<$type>::MIN, <$type>::MAX); check(<$type>::MAX, <$type>::MIN);)* };
        }
        check_limits!(i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64);
        check(true, false);
        check(Complex::new(1f32, -2.), Complex::new(3., 4.));
        check(Complex::new(1f64, -2.), Complex::new(3., 4.));
    }

    #[test]
    fn every_memory_order_survives() {
        let a = Array3::from_shape_fn((19, 34, 21), |(i, j, k)| (10_000 * i + 100 * j + k) as i32);
        for axes in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let a = a.view().permuted_axes(axes);
            for steps in 0..64 {
                let [i, j, k] = [0, 2, 4].map(|shift| [1, -1, 3, -40][steps >> shift & 3]);
                round_trip(&a.slice(s![..;i, ..;j, ..;k]));
            }
            round_trip(&a.slice(s![..1, .., ..1]).broadcast((17, a.dim().1, 18)).unwrap());
            round_trip(&a.slice(s![..;-2, 1, 1]));
        }
        round_trip(&arr0(7u8).broadcast((40, 50)).unwrap());
        round_trip(&arr0(7u8).broadcast(40).unwrap());
        round_trip(&a.into_dyn());
    }

    #[test]
    fn empty_arrays_and_rank_0_survive() {
        round_trip(&arr0(1.5));
        round_trip(&Array2::<f32>::zeros((0, 3)));
        round_trip(&Array2::<f32>::zeros((4, 3)).slice(s![..;-1, ..0]));
    }

    #[test]
    fn the_device_holds_a_copy_with_the_dimensions_reversed() {
        let mut host = array![[1, 2], [3, 4], [5, 6]].reversed_axes();
        let mut device = DeviceArray::from_ndarray(&host).unwrap();
        host.fill(0);
        assert_eq!(device.buffer().tensor_type().dims, [3, 2]);
        assert_eq!(device.buffer().to_vec::<i32>().unwrap(), [1, 2, 3, 4, 5, 6]);
        assert_eq!(format!("{device:?}"), "DeviceArray<Int32>[2, 3]");

        let clone = device.clone();
        assert!(Arc::get_mut(device.buffer_mut()).is_none());
        assert_eq!(std::thread::spawn(move || clone.dim()).join().unwrap(), (2, 3));
        assert!(Arc::get_mut(device.buffer_mut()).is_some());
    }

    #[test]
    fn a_buffer_of_another_type_is_refused() {
        let buffer = || backend().upload(array![1i32].view()).unwrap();
        assert_fails(
            DeviceArray::<f32, Ix1>::from_buffer(buffer()),
            ErrorKind::XlaError,
            "Array{Float32,1}",
        );
        assert_fails(
            DeviceArray::<i32, Ix2>::from_buffer(buffer()),
            ErrorKind::XlaError,
            "Array{Int32,2}",
        );
    }

    #[test]
    fn an_absurd_upload_is_an_error() {
        let one = arr0(1f64);
        for shape in [(1 << 22, 1 << 22, 1), (1 << 31, 1 << 31, 1), (1 << 31, 1 << 31, 0)] {
            assert_fails(
                DeviceArray::from_ndarray(&one.broadcast(shape).unwrap()),
                ErrorKind::OutOfMemoryError,
                "",
            );
        }
    }
}
