use julia_xla::ndarray::{Array2, array};
use julia_xla::{Complex, DeviceArray, ErrorKind, f16, julia};

use crate::kind;

mod reading {
    use super::*;

    julia! {
        using StaticArrays

        struct Body
            name::String
            mass::Float32
            position::SVector{2,Float64}
            moons::Union{Nothing,Vector{Tuple{Int8,Bool}}}
        end

        heavy(bodies::Vector{Body}, least::Float32) = filter(b -> b.mass >= least, bodies)
        row_sums(rows::Vector{Vector{Float64}}) = [sum(row) for row in rows]
        triangle(n::Int) = [collect(1:k) for k in 0:n]
        reversed(deep::Vector{Vector{Vector{Int}}}) = reverse(map(reverse, deep))
        transposes(blocks::Vector{Matrix{Int}}) = map(transpose, blocks)
        squared(blocks::Vector{SMatrix{2,2,Int}}) = [A * A for A in blocks]
        numbers(items::Vector{Tuple{Int8,UInt64,Float16,ComplexF32,ComplexF64}}) = reverse(items)
        gaps(items::Vector{Union{Nothing,Int}}) = (count(isnothing, items), items)
        pieces(v::Vector{Int}) = isempty(v) ? nothing : [view(v, 1:k) for k in eachindex(v)]
        positives(A::Matrix{Int}) = findall(>(0), A)
        count_rows(rows::Union{Nothing,Vector{Vector{Int}}}) = rows === nothing ? -1 : length(rows)

        function squares(n::Int)
            found = []
            for k in 1:n
                push!(found, (root=k, square=k^2))
            end
            found
        end
    }

    #[test]
    fn structs_cross_with_all_that_they_hold() {
        let body = |name: &str, mass, moons| Body {
            name: name.into(),
            mass,
            position: DeviceArray::from_ndarray(&array![f64::from(mass), -1.]).unwrap(),
            moons,
        };
        let moons = Some(vec![(-3, true), (4, false)]);
        let mut bodies =
            vec![body("a", 2., None), body("b", 1., None), body("c", 3., moons.clone())];
        let kept = heavy(&bodies, 2.).unwrap();
        let seen: Vec<_> = kept.iter().map(|it| (&*it.name, it.mass, it.moons.clone())).collect();
        assert_eq!(seen, [("a", 2., None), ("c", 3., moons)]);
        assert_eq!(kept[1].position.to_ndarray().unwrap(), array![3., -1.]);
        assert!(heavy(&[], 0.).unwrap().is_empty());

        bodies[0].position = DeviceArray::from_ndarray(&array![1.]).unwrap();
        assert_eq!(heavy(&bodies, 0.).unwrap_err().kind(), ErrorKind::DimensionMismatch);
    }

    #[test]
    fn ragged_vectors_cross_at_any_depth() {
        let sums = row_sums(&[vec![1., 2.], vec![], vec![4.]]).unwrap();
        assert_eq!(sums.to_ndarray().unwrap(), array![3., 0., 4.]);
        assert_eq!(kind(triangle(2)), Ok(vec![vec![], vec![1], vec![1, 2]]));
        assert_eq!(kind(triangle(-1)), Ok(vec![]));
        let deep = reversed(&[vec![vec![1, 2], vec![]], vec![]]);
        assert_eq!(kind(deep), Ok(vec![vec![], vec![vec![], vec![1, 2]]]));
        let blocks = transposes(&[array![[1, 2, 3], [4, 5, 6]], Array2::zeros((0, 2))]).unwrap();
        assert_eq!(blocks, [array![[1, 4], [2, 5], [3, 6]], Array2::zeros((2, 0))]);
        assert_eq!(squared(&[array![[1, 1], [0, 1]]]).unwrap(), [array![[1, 2], [0, 1]]]);
    }

    #[test]
    fn every_kind_of_number_keeps_its_value() {
        let (narrow, wide) = (Complex::new(-1.5, 2.5), Complex::new(1e-310, -3.));
        let first = (i8::MIN, u64::MAX, f16::from_f32(-0.5), narrow, wide);
        let second = (1, 2, f16::MAX, narrow.conj(), wide.conj());
        assert_eq!(kind(numbers(&[first, second])), Ok(vec![second, first]));
    }

    #[test]
    fn options_hold_vectors_and_vectors_hold_options() {
        assert_eq!(kind(gaps(&[Some(-1), None])), Ok((1, vec![Some(-1), None])));
        assert_eq!(kind(pieces(&array![7, 8])), Ok(Some(vec![vec![7], vec![7, 8]])));
        assert_eq!(kind(pieces(&array![])), Ok(None));
        assert_eq!((kind(count_rows(None)), kind(count_rows(Some(&[vec![]])))), (Ok(-1), Ok(1)));
    }

    #[test]
    fn indices_and_untyped_vectors_return_as_what_they_hold() {
        assert_eq!(kind(positives(&array![[0, 1], [1, 0]])), Ok(vec![(2, 1), (1, 2)]));
        let found: Vec<_> = squares(2).unwrap().iter().map(|it| (it.root, it.square)).collect();
        assert_eq!(found, [(1, 1), (2, 4)]);
    }
}

mod writing {
    use super::*;

    julia! {
        mutable struct Counter
            label::String
            count::Int
        end

        struct Graph
            edges::Vector{Vector{Int}}
        end

        link!(edges::Vector{Vector{Int}}, a::Int, b::Int) = (push!(edges[a], b); push!(edges[b], a); a)
        tick!(counters::Vector{Counter}) = foreach(c -> c.count += 1, counters)
        order!(pairs::Vector{Tuple{Int,Float64}}) = (sort!(pairs); nothing)
        clear!(graph::Graph) = foreach(empty!, graph.edges)
        through_copy!(rows::Vector{Vector{Int}}) = (vcat(copy(rows), [[0]])[1][1] = 9)
        through_dict!(rows::Vector{Vector{Int}}) = (Dict(1 => rows[1])[1][1] = 8)
        through_view!(blocks::Vector{Matrix{Int}}) = (view(vec(blocks[1]), 2:2) .= 0; nothing)

        function incoming(edges::Vector{Vector{Int}})
            sources = [Int[] for _ in edges]
            for a in eachindex(edges), b in edges[a]
                push!(sources[b], a)
            end
            sources
        end

        function ticked(counters::Vector{Counter})
            copies = deepcopy(counters)
            tick!(copies)
            copies
        end
    }

    #[test]
    fn a_change_reaches_the_caller_only_after_success() {
        let mut edges = vec![vec![], vec![]];
        assert_eq!(kind(link_mut(&mut edges, 1, 2)), Ok(1));
        assert_eq!(kind(link_mut(&mut edges, 1, 3)), Err(ErrorKind::BoundsError));
        assert_eq!(edges, [[2], [1]]);

        let mut pairs = vec![(2, 0.5), (1, 1.5)];
        order_mut(&mut pairs).unwrap();
        assert_eq!(pairs, [(1, 1.5), (2, 0.5)]);
    }

    #[test]
    fn a_change_is_found_behind_any_reference() {
        let mut counters = vec![Counter { label: "a".into(), count: 4 }];
        tick_mut(&mut counters).unwrap();
        assert_eq!((&*counters[0].label, counters[0].count), ("a", 5));

        let mut graph = Graph { edges: vec![vec![1, 2]] };
        through_copy_mut(&mut graph.edges).unwrap();
        assert_eq!(graph.edges, [[9, 2]]);
        through_dict_mut(&mut graph.edges).unwrap();
        assert_eq!(graph.edges, [[8, 2]]);
        clear_mut(&mut graph).unwrap();
        assert_eq!(graph.edges, [[0; 0]]);

        let mut blocks = vec![array![[1, 2], [3, 4]]];
        through_view_mut(&mut blocks).unwrap();
        assert_eq!(blocks, [array![[1, 2], [0, 4]]]);
    }

    #[test]
    fn changing_other_vectors_of_the_same_type_needs_no_mut() {
        assert_eq!(kind(incoming(&[vec![2], vec![2]])), Ok(vec![vec![], vec![1, 2]]));
        assert_eq!(ticked(&[Counter { label: "a".into(), count: 4 }]).unwrap()[0].count, 5);
    }
}

mod helpers {
    use super::*;

    julia!(
        r#"
        total(rows::Vector{Vector{Float64}}) = sum(sum, rows)
        scaler(rows::Vector{Vector{Float64}}) = length(rows) > 1 ? 1 : "one"
        ∑(rows::Vector{Vector{Float64}}) = total(rows)
        unused(path::String) = open(path)
        twice(v::Vector{Float64}) = ∑([v, v]) * scaler([v, v])
        "#
    );

    #[test]
    fn a_helper_that_takes_a_list_leaves_the_other_entries_alone() {
        assert_eq!(kind(twice(&array![1., 2.])), Ok(6.));
        assert_eq!(twice::placement(&array![1., 2.]).unwrap(), "one XLA module");
        assert_eq!(kind(total(&[vec![1.], vec![2., 3.]])), Ok(6.));
    }
}
