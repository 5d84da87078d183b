package dev.rookery.host;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.rookery.client.Operation;
import dev.rookery.gateway.Gateway;
import jakarta.ws.rs.POST;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules between modules. They live here because this module sees all the others. */
class ArchitectureTest {
    private static final String BASE = "dev.rookery.";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.rookery");

    /** The top package of each service, found by its implementation of a contract. */
    private static Stream<String> services() {
        return Gateway.SERVICES.stream().map(contract -> {
            assertThat(PRODUCT.get(contract).getSubclasses())
                    .as("implementations of %s", contract)
                    .hasSize(1);
            String implementation =
                    PRODUCT.get(contract).getSubclasses().iterator().next().getPackageName();
            return BASE + implementation.substring(BASE.length()).split("\\.")[0] + "..";
        });
    }

    @Test
    void noServiceLibraryOrGatewayUsesTheCodeOfAService() {
        services()
                .forEach(service -> noClasses()
                        .that()
                        .resideOutsideOfPackages(service, BASE + "host..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(service)
                        .check(PRODUCT));
    }

    @Test
    void nothingUsesTheCodeOfTheGateway() {
        noClasses()
                .that()
                .resideOutsideOfPackage(BASE + "gateway..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(BASE + "gateway..")
                .check(PRODUCT);
    }

    @Test
    void onlyServicesAndTheirRuntimeUseCdiAndJersey() {
        noClasses()
                .that()
                .resideOutsideOfPackages(Stream.concat(services(), Stream.of(BASE + "runtime..", BASE + "host.."))
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "jakarta.enterprise..",
                        "jakarta.inject..",
                        "org.glassfish..",
                        "io.helidon.microprofile..",
                        BASE + "runtime..")
                .check(PRODUCT);
    }

    @Test
    void modulesFormNoCycleAndNoneIsAGrabBag() {
        slices().matching(BASE + "(*)..").should().beFreeOfCycles().check(PRODUCT);
        classes()
                .should()
                .resideOutsideOfPackages(BASE + "common..", BASE + "util..")
                .check(PRODUCT);
    }

    @Test
    void everyContractMethodIsAPostOfOneRecord() {
        assertThat(Gateway.SERVICES.stream()
                        .flatMap(contract -> Operation.of(contract).stream())
                        .map(Operation::method))
                .isNotEmpty()
                .allMatch(method ->
                        method.isAnnotationPresent(POST.class) && method.isAnnotationPresent(jakarta.ws.rs.Path.class))
                .allMatch(method -> method.getParameterCount() == 1 && method.getParameterTypes()[0].isRecord());
    }
}
