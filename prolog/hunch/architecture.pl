:- module(hunch_architecture,
          [ architecture_layers/3       % +Architecture, -Text, -Layers
          ]).

/** <module> The architectures that network/2 accepts
*/

:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(option), [option/3]).

%!  architecture_layers(+Architecture, -Text:atom, -Layers:list(pair)) is det.
%
%   Layers has `Name-Numbers` for each layer, with all defaults filled in. Text identifies them in model files.

architecture_layers(Architecture, Text, Layers) :-
    must_be(ground, Architecture),
    (   written_out(Architecture, Written)
    ->  must_be(list, Written),
        without_final_squashing(Written, Chain),
        maplist(checked_layer, Chain, Layers),
        format(atom(Text), '~k', [Chain])
    ;   domain_error(network_architecture, Architecture)
    ).

written_out(layers(Layers), Layers).
written_out(lenet(Outputs),
            [ conv(6, 5), max_pool(2), relu, conv(16, 5), max_pool(2), relu,
              flatten, linear(120), relu, linear(84), relu, linear(Outputs)
            ]).
written_out(tensor(Outputs), [tensor(Outputs)]).
written_out(tensor(Outputs, Options), [tensor(Outputs, Options)]).
written_out(crnn(Symbols),
            [ conv(16, 3, [stride(2), padding(1)]), batch_norm, relu,
              conv(32, 3, [padding(1)]), max_pool(2), batch_norm, relu,
              conv(64, 3, [padding(1)]), max_pool([2, 1]), batch_norm, relu,
              conv(128, [4, 3], [padding([0, 1])]), batch_norm, relu,
              columns, residual_lstm, linear(Outputs)
            ]) :-
    must_be_size(Symbols),
    Outputs is Symbols + 1.

% Logits become probabilities outside the network, and must not be squashed twice.
without_final_squashing(Layers, Chain) :-
    (   append(Before, [Last], Layers),
        ( memberchk(Last, [softmax, log_softmax]) ; Last == sigmoid, append(_, [linear(1)], Before) )
    ->  Chain = Before
    ;   Chain = Layers
    ).

checked_layer(Layer, Checked) :-
    (   layer(Layer, Checked)
    ->  true
    ;   domain_error(layer, Layer)
    ).

layer(conv(Filters, Kernel), Layer) :-
    layer(conv(Filters, Kernel, []), Layer).
layer(conv(Filters, Kernel, Options), conv-[Filters, Height, Stride, Above, Width, Beside]) :-
    is_list(Options),
    forall(member(Option, Options), memberchk(Option, [stride(_), padding(_)])),
    option(stride(Stride), Options, 1),
    option(padding(Padding), Options, 0),
    extent(Kernel, Height, Width),
    extent(Padding, Above, Beside),
    maplist(must_be_size, [Filters, Height, Width, Stride]),
    must_be(between(0, Height), Above),
    must_be(between(0, Width), Beside).
layer(tensor(Outputs), Layer) :-
    layer(tensor(Outputs, []), Layer).
layer(tensor(Outputs, Options), tensor-[Outputs, Slices, Rank]) :-
    is_list(Options),
    forall(member(Option, Options), memberchk(Option, [slices(_), rank(_)])),
    option(slices(Slices), Options, 2),
    option(rank(Rank), Options, 16),
    maplist(must_be_size, [Outputs, Slices, Rank]).
layer(slice(First, Count), slice-[First, Count]) :-
    must_be(between(0, 1_000_000_000), First),
    must_be_size(Count).
layer(dropout(Share), dropout-[Share]) :-
    must_be(between(0.0, 0.99), Share).
layer(Layer, Name-[Height, Width]) :-
    Layer =.. [Name, Size],
    memberchk(Name, [max_pool, avg_pool]),
    extent(Size, Height, Width),
    maplist(must_be_size, [Height, Width]).
layer(Layer, Name-[Size]) :-
    Layer =.. [Name, Size],
    memberchk(Name, [linear, lstm, keep]),
    must_be_size(Size).
layer(Name, Name-[]) :-
    memberchk(Name, [relu, gelu, tanh, sigmoid, log, box_pair, flatten, batch_norm, columns, residual_lstm]).

extent(Size, Height, Width) :-
    ( Size = [Height, Width] -> true ; Height-Width = Size-Size ).

must_be_size(Size) :-
    must_be(between(1, 1_000_000_000), Size).
