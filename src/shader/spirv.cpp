#include "shader/spirv.hpp"

#include <cstring>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

namespace volery::gpu {
namespace {

using Section = std::vector<std::uint32_t>;

void put(Section& section, spv::Op op, const Section& operands = {}) {
  section.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
  section.insert(section.end(), operands.begin(), operands.end());
}

Section joined(Section first, const Section& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Section text(std::string_view letters) {
  Section words(letters.size() / 4 + 1);
  std::memcpy(words.data(), letters.data(), letters.size());
  return words;
}

/// A module's types, constants and global variables, each declared once.
class Globals {
 public:
  Section decorations, declarations;

  std::uint32_t new_id() { return next_id_++; }

  std::uint32_t type(spv::Op op, const Section& operands = {}) {
    auto [entry, is_new] = known_.try_emplace(joined({op}, operands));
    if (is_new) put(declarations, op, joined({entry->second = new_id()}, operands));
    return entry->second;
  }

  std::uint32_t type(Type kind) {
    if (kind == Type::kFlag) return type(spv::OpTypeBool);
    if (kind == Type::kFloat) return type(spv::OpTypeFloat, {32});
    return type(spv::OpTypeInt, {32, kind == Type::kInt ? 1U : 0U});
  }

  std::uint32_t words(std::uint32_t count) {
    return type(spv::OpTypeVector, {type(Type::kWord), count});
  }

  std::uint32_t pointer(spv::StorageClass storage, std::uint32_t to) {
    return type(spv::OpTypePointer, {storage, to});
  }

  std::uint32_t constant(std::uint32_t bits, Type kind = Type::kWord) {
    const std::uint32_t type_id = type(kind);
    auto [entry, is_new] = known_.try_emplace({spv::OpConstant, type_id, bits});
    if (!is_new) return entry->second;
    entry->second = new_id();
    if (kind != Type::kFlag) put(declarations, spv::OpConstant, {type_id, entry->second, bits});
    if (kind == Type::kFlag)
      put(declarations, bits ? spv::OpConstantTrue : spv::OpConstantFalse,
          {type_id, entry->second});
    return entry->second;
  }

  /// A buffer's type, which holds one array.
  std::uint32_t block_of(std::uint32_t array, std::uint32_t stride) {
    const std::uint32_t block = type(spv::OpTypeStruct, {array});
    put(decorations, spv::OpDecorate, {array, spv::DecorationArrayStride, stride});
    put(decorations, spv::OpDecorate, {block, spv::DecorationBlock});
    put(decorations, spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
    return block;
  }

  std::uint32_t variable(spv::StorageClass storage, std::uint32_t of,
                         std::initializer_list<Section> decorated) {
    const std::uint32_t id = new_id();
    put(declarations, spv::OpVariable, {pointer(storage, of), id, storage});
    for (const Section& decoration : decorated)
      put(decorations, spv::OpDecorate, joined({id}, decoration));
    return id;
  }

 private:
  std::uint32_t next_id_ = 1;
  std::map<Section, std::uint32_t> known_;
};

class Translator {
 public:
  explicit Translator(std::span<const Instruction> code) : code_(code), results_(code.size()) {
    declare_inputs();
    zero_ = from_word(parameter(Tape::kZero), Type::kFloat);
    for (const Instruction& instruction : code) {
      if (instruction.op != Op::kAssign) continue;
      std::uint32_t& variable = results_[instruction.operands[0]].variable;
      if (variable == 0) variable = new_variable(instruction.type);
    }
    for (ValueId at = 0; at < code.size(); ++at) define(at, translate(code[at]));
  }

  Section module(FloatControls controls) {
    const std::uint32_t main = globals_.new_id(), entry = globals_.new_id();
    const std::uint32_t nothing = globals_.type(spv::OpTypeVoid);
    const std::uint32_t signature = globals_.type(spv::OpTypeFunction, {nothing});
    Section modes;
    Section out{spv::MagicNumber, 0x00010500, 0, globals_.new_id(), 0};
    const auto ask_for = [&](spv::Capability capability, spv::ExecutionMode mode) {
      put(out, spv::OpCapability, {capability});
      put(modes, spv::OpExecutionMode, {main, mode, 32});
    };
    put(out, spv::OpCapability, {spv::CapabilityShader});
    put(out, spv::OpCapability, {spv::CapabilityPhysicalStorageBufferAddresses});
    if (controls.round_to_even)
      ask_for(spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE);
    if (controls.keep_zeros_and_infinities)
      ask_for(spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve);
    put(out, spv::OpExtInstImport, joined({glsl_}, text("GLSL.std.450")));
    put(out, spv::OpMemoryModel,
        {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelGLSL450});
    put(out, spv::OpEntryPoint,
        joined(joined({spv::ExecutionModelGLCompute, main}, text("main")),
               {invocation_, parameters_, rows_}));
    put(modes, spv::OpExecutionMode, {main, spv::ExecutionModeLocalSize, kGroupSize, 1, 1});
    out = joined(joined(joined(out, modes), globals_.decorations), globals_.declarations);
    put(out, spv::OpFunction, {nothing, main, spv::FunctionControlMaskNone, signature});
    put(out, spv::OpLabel, {entry});
    out = joined(joined(out, variables_), body_);
    put(out, spv::OpReturn);
    put(out, spv::OpFunctionEnd);
    return out;
  }

 private:
  /// A value that is assigned to lives in a variable. Any other is a plain result.
  struct Result {
    std::uint32_t id = 0, variable = 0;
  };

  /// The labels of an open branch or loop.
  struct Scope {
    std::uint32_t merge = 0, header = 0, next = 0;
  };

  void declare_inputs() {
    Globals& all = globals_;
    glsl_ = all.new_id();
    invocation_ = all.variable(spv::StorageClassInput, all.words(3),
                               {{spv::DecorationBuiltIn, spv::BuiltInGlobalInvocationId}});
    const std::uint32_t quads =
        all.type(spv::OpTypeArray, {all.words(4), all.constant(Tape::kMaxParameters / 4)});
    parameters_ = all.variable(spv::StorageClassUniform, all.block_of(quads, 16),
                               {{spv::DecorationDescriptorSet, 0}, {spv::DecorationBinding, 0}});
    array_ = all.block_of(all.type(spv::OpTypeRuntimeArray, {all.type(Type::kWord)}), 4);
    rows_ = all.variable(spv::StorageClassStorageBuffer, array_,
                         {{spv::DecorationDescriptorSet, 0},
                          {spv::DecorationBinding, 1},
                          {spv::DecorationNonWritable},
                          {spv::DecorationRestrict}});
  }

  std::uint32_t new_variable(Type type) {
    const std::uint32_t id = globals_.new_id();
    put(variables_, spv::OpVariable,
        {globals_.pointer(spv::StorageClassFunction, globals_.type(type)), id,
         spv::StorageClassFunction});
    return id;
  }

  std::uint32_t result(spv::Op op, std::uint32_t type, const Section& operands) {
    const std::uint32_t id = globals_.new_id();
    put(body_, op, joined({type, id}, operands));
    if (op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv)
      put(globals_.decorations, spv::OpDecorate, {id, spv::DecorationNoContraction});
    return id;
  }
  std::uint32_t result(spv::Op op, Type type, const Section& operands) {
    return result(op, globals_.type(type), operands);
  }

  void define(ValueId at, std::uint32_t id) {
    results_[at].id = id;
    if (results_[at].variable) put(body_, spv::OpStore, {results_[at].variable, id});
  }

  std::uint32_t read(ValueId at) {
    const auto [id, variable] = results_.at(at);
    return variable ? result(spv::OpLoad, code_[at].type, {variable}) : id;
  }

  std::uint32_t from_word(std::uint32_t word, Type type) {
    if (type == Type::kFlag) return result(spv::OpINotEqual, type, {word, globals_.constant(0)});
    return type == Type::kWord ? word : result(spv::OpBitcast, type, {word});
  }

  std::uint32_t word_in(spv::StorageClass storage, std::uint32_t block, const Section& indices) {
    return result(spv::OpAccessChain, globals_.pointer(storage, globals_.type(Type::kWord)),
                  joined({block, globals_.constant(0)}, indices));
  }

  std::uint32_t parameter(std::uint32_t place) {
    const Section indices{globals_.constant(place / 4), globals_.constant(place % 4)};
    return result(spv::OpLoad, Type::kWord,
                  {word_in(spv::StorageClassUniform, parameters_, indices)});
  }

  /// Lavapipe folds a product with a constant 0, or a sum, without regard for the sign of the
  /// result. So that constant is read from the parameters, where no compiler can see it.
  std::uint32_t literal(std::uint32_t bits, Type type) {
    return type == Type::kFloat && bits == 0 ? zero_ : globals_.constant(bits, type);
  }

  std::uint32_t sum(std::uint32_t a, std::uint32_t b) {
    return result(spv::OpIAdd, Type::kWord, {a, b});
  }

  std::uint32_t row_parameter(std::uint32_t place) {
    const std::uint32_t index = sum(row_, globals_.constant(place));
    return result(spv::OpLoad, Type::kWord,
                  {word_in(spv::StorageClassStorageBuffer, rows_, {index})});
  }

  /// Returns a pointer to an array element. `values` holds the two words of the array's address,
  /// and the index, to which `offset` is added.
  std::uint32_t element(const Section& values, std::optional<std::uint32_t> offset = {}) {
    constexpr auto kStorage = spv::StorageClassPhysicalStorageBuffer;
    const auto word_of = [&](std::uint32_t address, std::uint32_t index) {
      const std::uint32_t array =
          result(spv::OpBitcast, globals_.pointer(kStorage, array_), {address});
      return word_in(kStorage, array, {index});
    };
    const std::uint32_t indexed = word_of(
        result(spv::OpCompositeConstruct, globals_.words(2), {values[0], values[1]}), values[2]);
    if (!offset) return indexed;
    return word_of(result(spv::OpBitcast, globals_.words(2), {indexed}),
                   globals_.constant(*offset));
  }

  std::uint32_t invocation() {
    const std::uint32_t place = result(spv::OpLoad, globals_.words(3), {invocation_});
    return result(spv::OpCompositeExtract, Type::kWord, {place, 0});
  }

  void go_on_at(std::uint32_t label, std::uint32_t after_jump_to) {
    put(body_, spv::OpBranch, {after_jump_to});
    put(body_, spv::OpLabel, {label});
  }

  void go_on_if(std::uint32_t flag) {
    const std::uint32_t inside = globals_.new_id();
    put(body_, spv::OpBranchConditional, {flag, inside, scopes_.back().merge});
    put(body_, spv::OpLabel, {inside});
  }

  void open_if(std::uint32_t flag) {
    scopes_.push_back({globals_.new_id()});
    put(body_, spv::OpSelectionMerge, {scopes_.back().merge, spv::SelectionControlMaskNone});
    go_on_if(flag);
  }

  void open_loop() {
    const Scope loop{globals_.new_id(), globals_.new_id(), globals_.new_id()};
    scopes_.push_back(loop);
    go_on_at(loop.header, loop.header);
    put(body_, spv::OpLoopMerge, {loop.merge, loop.next, spv::LoopControlMaskNone});
    const std::uint32_t inside = globals_.new_id();
    go_on_at(inside, inside);
  }

  void close_scope() {
    const Scope scope = scopes_.back();
    scopes_.pop_back();
    if (scope.header) go_on_at(scope.next, scope.next);
    go_on_at(scope.merge, scope.header ? scope.header : scope.merge);
  }

  void open_rows(std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t base = parameter(Tape::kRowsOffset);
    row_variable_ = new_variable(Type::kWord);
    put(body_, spv::OpStore, {row_variable_, sum(base, begin)});
    open_loop();
    row_ = result(spv::OpLoad, Type::kWord, {row_variable_});
    go_on_if(result(spv::OpULessThan, Type::kFlag, {row_, sum(base, end)}));
  }

  /// Returns the result's id, or 0.
  std::uint32_t translate(const Instruction& instruction) {
    const auto& [op, type, count, code, operands] = instruction;
    Section values;
    for (int i = op == Op::kAssign ? 1 : 0; i < count; ++i) values.push_back(read(operands[i]));
    constexpr std::uint32_t kAligned = spv::MemoryAccessAlignedMask;
    switch (op) {
      case Op::kLiteral: return literal(operands[0], type);
      case Op::kParameter: return from_word(parameter(operands[0]), type);
      case Op::kRowParameter: return from_word(row_parameter(operands[0]), type);
      case Op::kInvocation: return invocation();
      case Op::kCopy: return values[0];
      case Op::kCore: return result(static_cast<spv::Op>(code), type, values);
      case Op::kGlsl: return result(spv::OpExtInst, type, joined({glsl_, code}, values));
      case Op::kLoad:
        return from_word(result(spv::OpLoad, Type::kWord, {element(values), kAligned, 4}), type);
      case Op::kLoadAfter:
        return from_word(
            result(spv::OpLoad, Type::kWord, {element(values, operands[3]), kAligned, 4}), type);
      case Op::kAtomic:
        return result(static_cast<spv::Op>(code), type,
                      {element(values), globals_.constant(spv::ScopeDevice), globals_.constant(0),
                       values[3]});
      case Op::kStore:
        if (type != Type::kWord) values[3] = result(spv::OpBitcast, Type::kWord, {values[3]});
        put(body_, spv::OpStore, {element(values), values[3], kAligned, 4});
        break;
      case Op::kAssign:
        put(body_, spv::OpStore, {results_[operands[0]].variable, values[0]});
        break;
      case Op::kIf: open_if(values[0]); break;
      case Op::kLoop: open_loop(); break;
      case Op::kWhile: go_on_if(values[0]); break;
      case Op::kRows: open_rows(values[0], values[1]); break;
      case Op::kEndRows:
        put(body_, spv::OpStore, {row_variable_, sum(row_, globals_.constant(operands[0]))});
        [[fallthrough]];
      case Op::kEndIf:
      case Op::kEndLoop: close_scope(); break;
    }
    return 0;
  }

  std::span<const Instruction> code_;
  std::vector<Result> results_;
  Globals globals_;
  Section variables_, body_;
  std::vector<Scope> scopes_;
  std::uint32_t glsl_ = 0, invocation_ = 0, parameters_ = 0, rows_ = 0, array_ = 0, zero_ = 0;
  std::uint32_t row_variable_ = 0, row_ = 0;  ///< The offset of the current row.
};

}  // namespace

std::vector<std::uint32_t> to_spirv(std::span<const Instruction> code, FloatControls controls) {
  return Translator(code).module(controls);
}

}  // namespace volery::gpu
